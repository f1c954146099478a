#!/usr/bin/env bash
if (($# == 0)); then
    echo "usage: find-word WORD [FILE...]" >&2
    exit 1
fi
grep -hw -- "$@"
