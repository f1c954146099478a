# shellcheck shell=bash
# What ci/format and ci/lint share. Sourced from the top of the checkout.

ci/setup lint

# Debian 12 has no ruff.
if ! command -v ruff >/dev/null; then
    [[ -x .cache/ruff/bin/ruff ]] || micromamba create --quiet --yes --prefix "$PWD/.cache/ruff" --channel conda-forge ruff
    PATH=$PATH:$PWD/.cache/ruff/bin
fi

# Prints the project's files that match the given pathspecs. The made-up students' work is data, with its faults on purpose.
tracked() {
    git ls-files --cached --others --exclude-standard -- "$@" ':!:suites/*/submissions/*' | grep -vxFf <(git ls-files --deleted)
}
