#!/usr/bin/env bash
# Gradescope calls this as setup.sh, when it builds the image. Its unzip may have dropped the modes.
set -euo pipefail
cd "$(dirname "$0")"
chmod 700 . harness/*
xargs -0 -r chmod u+x <executables

missing=()
while read -r tool package; do
    command -v "$tool" >/dev/null || missing+=("$package")
done <packages
if ((${#missing[@]} > 0)); then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y "${missing[@]}"
fi
[[ ! -f instructor-setup.sh ]] || bash instructor-setup.sh
