#!/usr/bin/env bash
# The steps of action.yml, whose inputs arrive in the environment.
# Usage: action.sh locate|install|run
set -euo pipefail

# Prints a digest of what would be installed.
fingerprint() {
    if [[ -n $USBOX_ARCHIVE ]]; then
        sha256sum <"$USBOX_ARCHIVE"
        return
    fi
    cd "$GITHUB_ACTION_PATH"
    find CMakeLists.txt cmake harness packaging reports slurm suites targets -name usbox-out -prune -o -type f -print0 |
        LC_ALL=C sort -z | xargs -0 sha256sum | sha256sum
}

step_locate() {
    local digest key
    digest=$(fingerprint)
    key=usbox-harness-$(uname -m)-${digest:0:32}
    printf 'key=%s\nprefix=%s\n' "$key" "$RUNNER_TEMP/$key" >>"$GITHUB_OUTPUT"
}

unpack_archive() {
    mkdir -p "$USBOX_PREFIX"
    tar --extract --gzip --no-same-owner --strip-components=1 --directory "$USBOX_PREFIX" <"$USBOX_ARCHIVE"
}

build_sources() {
    local build=$RUNNER_TEMP/usbox-harness-build
    bash "$GITHUB_ACTION_PATH/ci/setup" build
    cmake -S "$GITHUB_ACTION_PATH" -B "$build" -G Ninja -DBUILD_TESTING=OFF
    cmake --build "$build"
    cmake --install "$build" --strip --prefix "$USBOX_PREFIX"
}

step_install() {
    local program=$USBOX_PREFIX/bin/usbox-harness
    if [[ -x $program ]]; then
        echo "Found $program"
    elif [[ -n $USBOX_ARCHIVE ]]; then
        unpack_archive
    else
        build_sources
    fi
    if [[ ! -x $program ]]; then
        echo "The archive holds no bin/usbox-harness. It must be a .tar.gz that CPack made." >&2
        exit 2
    fi
    echo "$USBOX_PREFIX/bin" >>"$GITHUB_PATH"
}

# Prints the lines of a text that are not blank, without the white space around them.
lines_of() {
    sed -E 's/^[[:space:]]+|[[:space:]]+$//g; /^$/d' <<<"$1"
}

step_run() {
    local options suites
    mapfile -t options < <(lines_of "$USBOX_ARGUMENTS")
    mapfile -t suites < <(lines_of "$USBOX_SUITE")
    if [[ -n $USBOX_BASELINE ]]; then
        options+=("--baseline=$USBOX_BASELINE")
    fi
    exec "$USBOX_PREFIX/bin/usbox-harness" run "${options[@]}" "--out=${USBOX_OUT:-usbox-out}" -- "${suites[@]}"
}

"step_$1"
