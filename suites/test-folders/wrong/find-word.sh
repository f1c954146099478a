#!/usr/bin/env bash
if (($# == 0)); then
    echo "usage: find-word WORD [FILE...]" >&2
    exit
fi
grep -hw -- "$@" || true
