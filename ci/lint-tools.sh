# shellcheck shell=bash
# What ci/format and ci/lint share. Sourced from the top of the checkout.

ci/setup lint

# Puts a tool that Debian 12 lacks on the PATH, from conda-forge if it is not there yet.
conda_tool() {
    local prefix=$PWD/.cache/$1
    if command -v "$1" >/dev/null; then
        return
    fi
    if [[ ! -x $prefix/bin/$1 ]]; then
        micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$1" || return
    fi
    PATH=$PATH:$prefix/bin
}

conda_tool ruff

# Prints the project's files that match the given pathspecs. The made-up students' work is data, with its faults on purpose.
tracked() {
    git ls-files --cached --others --exclude-standard -- "$@" ':!:suites/*/submissions/*' | grep -vxFf <(git ls-files --deleted)
}
