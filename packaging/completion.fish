# The commands and options come from --help, so they are always the installed program's.
function __usbox_harness_commands
    usbox-harness --help | sed -n '/^Subcommands:/,/^$/s/^  \([a-z][a-z]*\)  */\1\t/p'
end

function __usbox_harness_options
    set -l verb (commandline -opc)[2]
    contains -- "$verb" (__usbox_harness_commands | cut -f1); or set verb run
    usbox-harness $verb --help | sed -n 's/^  \(-.,\)\{0,1\}\(--[a-z-]*\).*/\2/p'
end

complete -c usbox-harness -n __fish_is_first_arg -a '(__usbox_harness_commands)'
complete -c usbox-harness -n 'string match -q -- "-*" (commandline -ct)' -a '(__usbox_harness_options)'
complete -c usbox-harness -l isolation -x -a 'auto namespaces landlock basic'
complete -c usbox-harness -l accounting -x -a 'auto cgroup proc'
complete -c usbox-harness -l language -x -a '(usbox-harness init --help | sed -n "s/^ *--language.*: //p" | string split " ")'
