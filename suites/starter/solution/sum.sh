#!/usr/bin/env bash
read -r first second
if [[ ! "$first $second" =~ ^-?[0-9]+\ -?[0-9]+$ ]]; then
    echo "expected two numbers" >&2
    exit 1
fi
echo $((first + second))
