#!/bin/sh
# Runs the open tests on your work, and prints the feedback that grading would give for them.
# Usage: sh run-tests [FOLDER [OPTION...]]    FOLDER holds your work, and is the current one by default.
set -eu
here=$(cd "$(dirname "$0")" && pwd -P)
work=${1:-.}
[ $# = 0 ] || shift
if [ ! -d "$work" ] || [ "$(cd "$work" && pwd -P)" = "$here" ]; then
    echo "Name the folder that holds your work: sh $0 FOLDER" >&2
    exit 2
fi

# Not every tool that unpacks a zip keeps these marks.
(cd "$here" && xargs -0 -r chmod +x <usbox-executables) 2>/dev/null || true
harness() {
    if [ -e "$here/harness/loader" ]; then
        "$here/harness/loader" --library-path "$here/harness" "$here/harness/usbox-harness" "$@"
    else
        "$here/harness/usbox-harness" "$@"
    fi
}
if ! harness --version >/dev/null 2>&1; then
    if ! command -v usbox-harness >/dev/null; then
        echo "These tests need Linux on $(cat "$here/processor"), or else usbox-harness on the PATH." >&2
        exit 3
    fi
    harness() { usbox-harness "$@"; }
fi

scratch=$(mktemp -d)
trap 'chmod -R u+rwX "$scratch"; rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM
# The tests may have been unpacked among the work, and are no part of it.
mkdir "$scratch/work"
tar -C "$work" --exclude-vcs --exclude-tag-all=usbox-executables --exclude='*-tests.zip' -cf - . | tar -C "$scratch/work" -xf -
harness grade "$here/suite/suite.yaml" "$scratch/work" --single --trust-suite --out "$scratch/out" "$@" >/dev/null || true
if [ ! -e "$scratch/out/junit.xml" ]; then
    exit 3
fi
cat "$scratch"/out/feedback/*.txt "$here/caveat.txt"
if grep -q '<error' "$scratch/out/junit.xml"; then
    printf '\nSome tests could not be run on this computer:\n'
    sed -n 's/.*<error [^>]*message="\([^"]*\)".*/    \1/p' "$scratch/out/junit.xml" | sort -u
    exit 3
fi
! grep -q '<failure' "$scratch/out/junit.xml" && grep -q '^Score' "$scratch"/out/feedback/*.txt
