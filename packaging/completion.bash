# shellcheck shell=bash
# The commands and options come from --help, so they are always the installed program's.
_usbox_harness() {
    local program=$1 word=$2 previous=$3 commands command=run choices=
    commands=$("$program" --help | sed -n '/^Subcommands:/,/^$/s/^  \([a-z][a-z]*\) .*/\1/p')
    grep -qxF -e "${COMP_WORDS[1]}" <<<"$commands" && command=${COMP_WORDS[1]}
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    case $previous:$word in
    --isolation:*) choices='auto namespaces landlock basic' ;;
    --accounting:*) choices='auto cgroup proc' ;;
    --language:*) choices=$("$program" init --help | sed -n 's/^ *--language.*: //p') ;;
    --network:*) choices='none loopback' ;;
    *:-*) choices=$("$program" "$command" --help | sed -n 's/^  \(-.,\)\{0,1\}\(--[a-z-]*\).*/\2/p') ;;
    *) ((COMP_CWORD > 1)) || choices=$commands ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
    if ((COMP_CWORD == 1)); then
        mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$word")
    fi
}
complete -o default -o filenames -F _usbox_harness usbox-harness
