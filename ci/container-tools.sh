# shellcheck shell=bash
# What ci/container, ci/gvisor and ci/image share. Sourced from the top of the checkout.

# Where every mode is wanted, what cannot be tried has failed.
skip() {
    if [[ -n ${USBOX_TEST_ALL_MODES-} ]]; then
        echo "FAILED: $1"
        exit 1
    fi
    echo "SKIPPED: $1"
    exit 0
}

# Shows the log of the last run, and gives up.
fail() {
    cat "$work/log"
    echo "FAILED: $1"
    exit 1
}

# Usage: enter_namespace SETUP_GROUP "$@"
# Starts the script again in a mount namespace of its own, whose mounts end with it. Only that run returns from here,
# with an empty folder in $work.
enter_namespace() {
    if [[ ${2-} == --inside ]]; then
        work=$3
        return
    fi
    if ((EUID != 0)) || ! unshare --mount mount --bind -o ro /usr /usr; then
        skip "a container needs root, and a mount namespace in which it may mount"
    fi
    # A group that ci/setup does not know is no fault of the host's, and ends the script here.
    ci/setup --list "$1" >/dev/null
    ci/setup "$1" || skip "the packages of the group $1 cannot be installed"
    umask 022
    work=$(mktemp -d)
    trap 'rm -rf --one-file-system "$work"' EXIT
    chmod 755 "$work"
    unshare --mount "ci/${0##*/}" --inside "$work"
    exit
}

# Makes $work/root. It has the host's programs, read-only, and nothing else of the host's. So there is nothing to download.
make_root() {
    local root=$work/root folder
    mkdir -p "$root"/{etc,usr,opt/bin,opt/gate,run,tmp,var/tmp}
    chmod 1777 "$root/tmp" "$root/var/tmp"
    for folder in /bin /sbin /lib /lib64; do
        if [[ -e $folder ]]; then
            cp -P "$folder" "$root"
        fi
    done
    mount --bind -o ro /usr "$root/usr"
    cp -a /etc/alternatives /etc/ld.so.cache "$root/etc"
    printf 'root:x:0:0::/root:/bin/sh\nnobody:x:65534:65534::/:/bin/sh\n' >"$root/etc/passwd"
    printf 'root:x:0:\nnogroup:x:65534:\n' >"$root/etc/group"
    echo '[core]' >"$root/etc/gitconfig"
    install build/{usbox-harness,usbox-box,act,add,facilities} "$root/opt/bin"
    install -m 644 -D -t "$root/opt/cases" tests/container/*
    cp -r --no-preserve=mode suites/class-c "$root/opt"
}

podman() {
    command podman --root "$work/storage" --runroot "$work/run" --tmpdir "$work/state" --storage-driver vfs \
        --cgroup-manager cgroupfs --events-backend none --runtime runc "$@"
}

confinement=(--network none --ulimit nofile=4096:4096 --ulimit nproc=4096:4096)

# The relative parent keeps a container's cgroups beneath our own.
podman_run() {
    podman run --rm --cgroups=no-conmon --cgroup-parent=. --timeout 120 "${confinement[@]}" "$@"
}

# A build takes its "parent" for the container's own cgroup, and removes it afterwards. So that must be a new one, never ".".
podman_build() {
    podman build --pull=never --layers=false --cgroup-parent="usbox-build-${work##*.}" "${confinement[@]}" "$@"
}

# Usage: grades_the_class COMMAND...
# The command must end as the grading of suites/class-c does, in which one student needs review.
grades_the_class() {
    local status=0
    "$@" >"$work/log" 2>&1 || status=$?
    ((status == 3)) && grep -q '7 students: 6 graded, 1 to review; median 6 of 10' "$work/log"
}
