#compdef usbox-harness
# The commands and options come from --help, so they are always the installed program's.
local -a verbs
verbs=(${(f)"$($words[1] --help | sed -n '/^Subcommands:/,/^$/s/^  \([a-z][a-z]*\)  */\1:/p')"})
local verb=${${verbs[(r)${(b)words[2]}:*]%%:*}:-run}
case $words[CURRENT-1]:$PREFIX in
--isolation:*) compadd auto namespaces landlock basic ;;
--accounting:*) compadd auto cgroup proc ;;
--language:*) compadd $($words[1] init --help | sed -n 's/^ *--language.*: //p') ;;
--network:*) compadd none loopback ;;
*:-*) compadd -- $($words[1] $verb --help | sed -n 's/^  \(-.,\)\{0,1\}\(--[a-z-]*\).*/\2/p') ;;
*)
    ((CURRENT == 2)) && _describe command verbs
    _files
    ;;
esac
