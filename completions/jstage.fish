# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_jstage_global_optspecs
    string join \n h/help V/version
end

function __fish_jstage_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_jstage_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_jstage_using_subcommand
    set -l cmd (__fish_jstage_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c jstage -n "__fish_jstage_needs_command" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c jstage -n "__fish_jstage_needs_command" -s V -l version -d 'Print version'
complete -c jstage -n "__fish_jstage_needs_command" -f -a "filter" -d 'Keep the messages for which PROGRAM gives true, unchanged'
complete -c jstage -n "__fish_jstage_needs_command" -f -a "transform" -d 'Replace each message with the one value that PROGRAM gives'
complete -c jstage -n "__fish_jstage_needs_command" -f -a "split" -d 'Replace each message with all the values that PROGRAM gives, or with none if it fails'
complete -c jstage -n "__fish_jstage_needs_command" -f -a "project" -d 'Cut each message down to a list of paths, keeping their nesting'
complete -c jstage -n "__fish_jstage_needs_command" -f -a "run" -d 'Run the stages of a pipeline file, or of an Azure, Conductor or Nervix definition'
complete -c jstage -n "__fish_jstage_needs_command" -f -a "check" -d 'Compile every program in some definitions, or one program, without reading messages'
complete -c jstage -n "__fish_jstage_needs_command" -f -a "test" -d 'Run suites of test cases'
complete -c jstage -n "__fish_jstage_needs_command" -f -a "completions" -d 'Print a completion script for a shell'
complete -c jstage -n "__fish_jstage_needs_command" -f -a "man" -d 'Print the man page'
complete -c jstage -n "__fish_jstage_needs_command" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -s f -l from-file -d 'Read the program from a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l at -d 'Show the program only this part of each message, and put its results back there' -r
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l into -d 'Put each result here, keeping the rest of the message (not with filter)' -r
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l target -d 'Behave and refuse as this system does' -r -f -a "azure\t''
conductor\t''
nervix\t''
kpow\t''"
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l schema -d 'Every result must fit this JSON Schema, or Nervix schema (.nspl)' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand filter" -s L -l library-path -d 'Look for modules in this folder; may be repeated' -r -f -a "(__fish_complete_directories)"
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l arg -d 'Set $NAME to a string' -r
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l argjson -d 'Set $NAME to a JSON value' -r
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l slurpfile -d 'Set $NAME to an array of the values in a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l rawfile -d 'Set $NAME to the text of a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l from -d 'The input format [default: by file extension, else json]' -r -f -a "json\t''
yaml\t''
toml\t''
cbor\t''
xml\t''
rejects\t''"
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l batch -d 'Make each N messages one array' -r
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l to -d 'The output format [default: json]' -r -f -a "json\t''
yaml\t''
toml\t''
cbor\t''
xml\t''"
complete -c jstage -n "__fish_jstage_using_subcommand filter" -s m -l max-count -d 'Stop after N results' -r
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l on-error -d 'What to do after a failed message [default: continue, but stop with -s or inputs]' -r -f -a "continue\t''
stop\t''"
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l rejects -d 'Append each failed message to this file, for --from rejects' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l color -d 'When to use colour; auto means on a terminal, unless NO_COLOR is set' -r -f -a "auto\t''
always\t''
never\t''"
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l threads -d 'The number of worker threads [default: all cores]' -r
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l timeout -d 'The time that one message may take [default: none]' -r
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l max-outputs -d 'The results that one message may give [default: 100000000]' -r
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l max-message-size -d 'The size of one message, such as 4096, 64KB or 1GiB [default: 1GB]' -r
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l args -d 'Take the remaining arguments as strings in $ARGS.positional, not as files'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l jsonargs -d 'The same, as JSON values'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -s R -l raw-input -d 'Read each line of text as a string'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -s n -l null-input -d 'Run once, on null; the program reads messages with input and inputs'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -s s -l slurp -d 'Make all messages one array'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l pretty -d 'Indent JSON'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -s c -l compact-output -d 'One line per result, which is the default'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -s r -l raw-output -d 'Write string results as text, without quotes'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -s j -l join-output -d 'Like -r, with nothing between results'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l raw-output0 -d 'Like -r, with NUL after each result'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -s S -l sort-keys -d 'Sort the keys of objects'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -s q -l quiet -d 'Write no results'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l partial -d 'Write the results of split as they come, even if the message then fails'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -s e -l exit-status -d 'Status 1 if nothing was written or, outside filter, the last result is false or null'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l all -d 'With filter: status 1 unless there are messages and all pass; each that does not is named'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l trace -d 'Show the values after each step of the program'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l stats -d 'Show counts per stage, and throughput'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l redact -d 'Keep all data out of diagnostics: types and paths only'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -s h -l help -d 'Print help'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -s f -l from-file -d 'Read the program from a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l at -d 'Show the program only this part of each message, and put its results back there' -r
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l into -d 'Put each result here, keeping the rest of the message (not with filter)' -r
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l target -d 'Behave and refuse as this system does' -r -f -a "azure\t''
conductor\t''
nervix\t''
kpow\t''"
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l schema -d 'Every result must fit this JSON Schema, or Nervix schema (.nspl)' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand transform" -s L -l library-path -d 'Look for modules in this folder; may be repeated' -r -f -a "(__fish_complete_directories)"
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l arg -d 'Set $NAME to a string' -r
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l argjson -d 'Set $NAME to a JSON value' -r
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l slurpfile -d 'Set $NAME to an array of the values in a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l rawfile -d 'Set $NAME to the text of a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l from -d 'The input format [default: by file extension, else json]' -r -f -a "json\t''
yaml\t''
toml\t''
cbor\t''
xml\t''
rejects\t''"
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l batch -d 'Make each N messages one array' -r
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l to -d 'The output format [default: json]' -r -f -a "json\t''
yaml\t''
toml\t''
cbor\t''
xml\t''"
complete -c jstage -n "__fish_jstage_using_subcommand transform" -s m -l max-count -d 'Stop after N results' -r
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l on-error -d 'What to do after a failed message [default: continue, but stop with -s or inputs]' -r -f -a "continue\t''
stop\t''"
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l rejects -d 'Append each failed message to this file, for --from rejects' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l color -d 'When to use colour; auto means on a terminal, unless NO_COLOR is set' -r -f -a "auto\t''
always\t''
never\t''"
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l threads -d 'The number of worker threads [default: all cores]' -r
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l timeout -d 'The time that one message may take [default: none]' -r
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l max-outputs -d 'The results that one message may give [default: 100000000]' -r
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l max-message-size -d 'The size of one message, such as 4096, 64KB or 1GiB [default: 1GB]' -r
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l args -d 'Take the remaining arguments as strings in $ARGS.positional, not as files'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l jsonargs -d 'The same, as JSON values'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -s R -l raw-input -d 'Read each line of text as a string'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -s n -l null-input -d 'Run once, on null; the program reads messages with input and inputs'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -s s -l slurp -d 'Make all messages one array'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l pretty -d 'Indent JSON'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -s c -l compact-output -d 'One line per result, which is the default'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -s r -l raw-output -d 'Write string results as text, without quotes'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -s j -l join-output -d 'Like -r, with nothing between results'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l raw-output0 -d 'Like -r, with NUL after each result'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -s S -l sort-keys -d 'Sort the keys of objects'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -s q -l quiet -d 'Write no results'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l partial -d 'Write the results of split as they come, even if the message then fails'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -s e -l exit-status -d 'Status 1 if nothing was written or, outside filter, the last result is false or null'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l all -d 'With filter: status 1 unless there are messages and all pass; each that does not is named'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l trace -d 'Show the values after each step of the program'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l stats -d 'Show counts per stage, and throughput'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l redact -d 'Keep all data out of diagnostics: types and paths only'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -s h -l help -d 'Print help'
complete -c jstage -n "__fish_jstage_using_subcommand split" -s f -l from-file -d 'Read the program from a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand split" -l at -d 'Show the program only this part of each message, and put its results back there' -r
complete -c jstage -n "__fish_jstage_using_subcommand split" -l into -d 'Put each result here, keeping the rest of the message (not with filter)' -r
complete -c jstage -n "__fish_jstage_using_subcommand split" -l target -d 'Behave and refuse as this system does' -r -f -a "azure\t''
conductor\t''
nervix\t''
kpow\t''"
complete -c jstage -n "__fish_jstage_using_subcommand split" -l schema -d 'Every result must fit this JSON Schema, or Nervix schema (.nspl)' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand split" -s L -l library-path -d 'Look for modules in this folder; may be repeated' -r -f -a "(__fish_complete_directories)"
complete -c jstage -n "__fish_jstage_using_subcommand split" -l arg -d 'Set $NAME to a string' -r
complete -c jstage -n "__fish_jstage_using_subcommand split" -l argjson -d 'Set $NAME to a JSON value' -r
complete -c jstage -n "__fish_jstage_using_subcommand split" -l slurpfile -d 'Set $NAME to an array of the values in a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand split" -l rawfile -d 'Set $NAME to the text of a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand split" -l from -d 'The input format [default: by file extension, else json]' -r -f -a "json\t''
yaml\t''
toml\t''
cbor\t''
xml\t''
rejects\t''"
complete -c jstage -n "__fish_jstage_using_subcommand split" -l batch -d 'Make each N messages one array' -r
complete -c jstage -n "__fish_jstage_using_subcommand split" -l to -d 'The output format [default: json]' -r -f -a "json\t''
yaml\t''
toml\t''
cbor\t''
xml\t''"
complete -c jstage -n "__fish_jstage_using_subcommand split" -s m -l max-count -d 'Stop after N results' -r
complete -c jstage -n "__fish_jstage_using_subcommand split" -l on-error -d 'What to do after a failed message [default: continue, but stop with -s or inputs]' -r -f -a "continue\t''
stop\t''"
complete -c jstage -n "__fish_jstage_using_subcommand split" -l rejects -d 'Append each failed message to this file, for --from rejects' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand split" -l color -d 'When to use colour; auto means on a terminal, unless NO_COLOR is set' -r -f -a "auto\t''
always\t''
never\t''"
complete -c jstage -n "__fish_jstage_using_subcommand split" -l threads -d 'The number of worker threads [default: all cores]' -r
complete -c jstage -n "__fish_jstage_using_subcommand split" -l timeout -d 'The time that one message may take [default: none]' -r
complete -c jstage -n "__fish_jstage_using_subcommand split" -l max-outputs -d 'The results that one message may give [default: 100000000]' -r
complete -c jstage -n "__fish_jstage_using_subcommand split" -l max-message-size -d 'The size of one message, such as 4096, 64KB or 1GiB [default: 1GB]' -r
complete -c jstage -n "__fish_jstage_using_subcommand split" -l args -d 'Take the remaining arguments as strings in $ARGS.positional, not as files'
complete -c jstage -n "__fish_jstage_using_subcommand split" -l jsonargs -d 'The same, as JSON values'
complete -c jstage -n "__fish_jstage_using_subcommand split" -s R -l raw-input -d 'Read each line of text as a string'
complete -c jstage -n "__fish_jstage_using_subcommand split" -s n -l null-input -d 'Run once, on null; the program reads messages with input and inputs'
complete -c jstage -n "__fish_jstage_using_subcommand split" -s s -l slurp -d 'Make all messages one array'
complete -c jstage -n "__fish_jstage_using_subcommand split" -l pretty -d 'Indent JSON'
complete -c jstage -n "__fish_jstage_using_subcommand split" -s c -l compact-output -d 'One line per result, which is the default'
complete -c jstage -n "__fish_jstage_using_subcommand split" -s r -l raw-output -d 'Write string results as text, without quotes'
complete -c jstage -n "__fish_jstage_using_subcommand split" -s j -l join-output -d 'Like -r, with nothing between results'
complete -c jstage -n "__fish_jstage_using_subcommand split" -l raw-output0 -d 'Like -r, with NUL after each result'
complete -c jstage -n "__fish_jstage_using_subcommand split" -s S -l sort-keys -d 'Sort the keys of objects'
complete -c jstage -n "__fish_jstage_using_subcommand split" -s q -l quiet -d 'Write no results'
complete -c jstage -n "__fish_jstage_using_subcommand split" -l partial -d 'Write the results of split as they come, even if the message then fails'
complete -c jstage -n "__fish_jstage_using_subcommand split" -s e -l exit-status -d 'Status 1 if nothing was written or, outside filter, the last result is false or null'
complete -c jstage -n "__fish_jstage_using_subcommand split" -l all -d 'With filter: status 1 unless there are messages and all pass; each that does not is named'
complete -c jstage -n "__fish_jstage_using_subcommand split" -l trace -d 'Show the values after each step of the program'
complete -c jstage -n "__fish_jstage_using_subcommand split" -l stats -d 'Show counts per stage, and throughput'
complete -c jstage -n "__fish_jstage_using_subcommand split" -l redact -d 'Keep all data out of diagnostics: types and paths only'
complete -c jstage -n "__fish_jstage_using_subcommand split" -s h -l help -d 'Print help'
complete -c jstage -n "__fish_jstage_using_subcommand project" -s f -l from-file -d 'Read the program from a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand project" -l at -d 'Show the program only this part of each message, and put its results back there' -r
complete -c jstage -n "__fish_jstage_using_subcommand project" -l into -d 'Put each result here, keeping the rest of the message (not with filter)' -r
complete -c jstage -n "__fish_jstage_using_subcommand project" -l target -d 'Behave and refuse as this system does' -r -f -a "azure\t''
conductor\t''
nervix\t''
kpow\t''"
complete -c jstage -n "__fish_jstage_using_subcommand project" -l schema -d 'Every result must fit this JSON Schema, or Nervix schema (.nspl)' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand project" -s L -l library-path -d 'Look for modules in this folder; may be repeated' -r -f -a "(__fish_complete_directories)"
complete -c jstage -n "__fish_jstage_using_subcommand project" -l arg -d 'Set $NAME to a string' -r
complete -c jstage -n "__fish_jstage_using_subcommand project" -l argjson -d 'Set $NAME to a JSON value' -r
complete -c jstage -n "__fish_jstage_using_subcommand project" -l slurpfile -d 'Set $NAME to an array of the values in a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand project" -l rawfile -d 'Set $NAME to the text of a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand project" -l from -d 'The input format [default: by file extension, else json]' -r -f -a "json\t''
yaml\t''
toml\t''
cbor\t''
xml\t''
rejects\t''"
complete -c jstage -n "__fish_jstage_using_subcommand project" -l batch -d 'Make each N messages one array' -r
complete -c jstage -n "__fish_jstage_using_subcommand project" -l to -d 'The output format [default: json]' -r -f -a "json\t''
yaml\t''
toml\t''
cbor\t''
xml\t''"
complete -c jstage -n "__fish_jstage_using_subcommand project" -s m -l max-count -d 'Stop after N results' -r
complete -c jstage -n "__fish_jstage_using_subcommand project" -l on-error -d 'What to do after a failed message [default: continue, but stop with -s or inputs]' -r -f -a "continue\t''
stop\t''"
complete -c jstage -n "__fish_jstage_using_subcommand project" -l rejects -d 'Append each failed message to this file, for --from rejects' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand project" -l color -d 'When to use colour; auto means on a terminal, unless NO_COLOR is set' -r -f -a "auto\t''
always\t''
never\t''"
complete -c jstage -n "__fish_jstage_using_subcommand project" -l threads -d 'The number of worker threads [default: all cores]' -r
complete -c jstage -n "__fish_jstage_using_subcommand project" -l timeout -d 'The time that one message may take [default: none]' -r
complete -c jstage -n "__fish_jstage_using_subcommand project" -l max-outputs -d 'The results that one message may give [default: 100000000]' -r
complete -c jstage -n "__fish_jstage_using_subcommand project" -l max-message-size -d 'The size of one message, such as 4096, 64KB or 1GiB [default: 1GB]' -r
complete -c jstage -n "__fish_jstage_using_subcommand project" -l args -d 'Take the remaining arguments as strings in $ARGS.positional, not as files'
complete -c jstage -n "__fish_jstage_using_subcommand project" -l jsonargs -d 'The same, as JSON values'
complete -c jstage -n "__fish_jstage_using_subcommand project" -s R -l raw-input -d 'Read each line of text as a string'
complete -c jstage -n "__fish_jstage_using_subcommand project" -s n -l null-input -d 'Run once, on null; the program reads messages with input and inputs'
complete -c jstage -n "__fish_jstage_using_subcommand project" -s s -l slurp -d 'Make all messages one array'
complete -c jstage -n "__fish_jstage_using_subcommand project" -l pretty -d 'Indent JSON'
complete -c jstage -n "__fish_jstage_using_subcommand project" -s c -l compact-output -d 'One line per result, which is the default'
complete -c jstage -n "__fish_jstage_using_subcommand project" -s r -l raw-output -d 'Write string results as text, without quotes'
complete -c jstage -n "__fish_jstage_using_subcommand project" -s j -l join-output -d 'Like -r, with nothing between results'
complete -c jstage -n "__fish_jstage_using_subcommand project" -l raw-output0 -d 'Like -r, with NUL after each result'
complete -c jstage -n "__fish_jstage_using_subcommand project" -s S -l sort-keys -d 'Sort the keys of objects'
complete -c jstage -n "__fish_jstage_using_subcommand project" -s q -l quiet -d 'Write no results'
complete -c jstage -n "__fish_jstage_using_subcommand project" -l partial -d 'Write the results of split as they come, even if the message then fails'
complete -c jstage -n "__fish_jstage_using_subcommand project" -s e -l exit-status -d 'Status 1 if nothing was written or, outside filter, the last result is false or null'
complete -c jstage -n "__fish_jstage_using_subcommand project" -l all -d 'With filter: status 1 unless there are messages and all pass; each that does not is named'
complete -c jstage -n "__fish_jstage_using_subcommand project" -l trace -d 'Show the values after each step of the program'
complete -c jstage -n "__fish_jstage_using_subcommand project" -l stats -d 'Show counts per stage, and throughput'
complete -c jstage -n "__fish_jstage_using_subcommand project" -l redact -d 'Keep all data out of diagnostics: types and paths only'
complete -c jstage -n "__fish_jstage_using_subcommand project" -s h -l help -d 'Print help'
complete -c jstage -n "__fish_jstage_using_subcommand run" -l stage -d 'Only this stage, task or codec' -r
complete -c jstage -n "__fish_jstage_using_subcommand run" -l skip -d 'Pass messages through this stage unchanged; may be repeated' -r
complete -c jstage -n "__fish_jstage_using_subcommand run" -l target -d 'Behave and refuse as this system does' -r -f -a "azure\t''
conductor\t''
nervix\t''
kpow\t''"
complete -c jstage -n "__fish_jstage_using_subcommand run" -l schema -d 'Every result must fit this JSON Schema, or Nervix schema (.nspl)' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand run" -s L -l library-path -d 'Look for modules in this folder; may be repeated' -r -f -a "(__fish_complete_directories)"
complete -c jstage -n "__fish_jstage_using_subcommand run" -l arg -d 'Set $NAME to a string' -r
complete -c jstage -n "__fish_jstage_using_subcommand run" -l argjson -d 'Set $NAME to a JSON value' -r
complete -c jstage -n "__fish_jstage_using_subcommand run" -l slurpfile -d 'Set $NAME to an array of the values in a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand run" -l rawfile -d 'Set $NAME to the text of a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand run" -l from -d 'The input format [default: by file extension, else json]' -r -f -a "json\t''
yaml\t''
toml\t''
cbor\t''
xml\t''
rejects\t''"
complete -c jstage -n "__fish_jstage_using_subcommand run" -l batch -d 'Make each N messages one array' -r
complete -c jstage -n "__fish_jstage_using_subcommand run" -l to -d 'The output format [default: json]' -r -f -a "json\t''
yaml\t''
toml\t''
cbor\t''
xml\t''"
complete -c jstage -n "__fish_jstage_using_subcommand run" -s m -l max-count -d 'Stop after N results' -r
complete -c jstage -n "__fish_jstage_using_subcommand run" -l on-error -d 'What to do after a failed message [default: continue, but stop with -s or inputs]' -r -f -a "continue\t''
stop\t''"
complete -c jstage -n "__fish_jstage_using_subcommand run" -l rejects -d 'Append each failed message to this file, for --from rejects' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand run" -l color -d 'When to use colour; auto means on a terminal, unless NO_COLOR is set' -r -f -a "auto\t''
always\t''
never\t''"
complete -c jstage -n "__fish_jstage_using_subcommand run" -l threads -d 'The number of worker threads [default: all cores]' -r
complete -c jstage -n "__fish_jstage_using_subcommand run" -l timeout -d 'The time that one message may take [default: none]' -r
complete -c jstage -n "__fish_jstage_using_subcommand run" -l max-outputs -d 'The results that one message may give [default: 100000000]' -r
complete -c jstage -n "__fish_jstage_using_subcommand run" -l max-message-size -d 'The size of one message, such as 4096, 64KB or 1GiB [default: 1GB]' -r
complete -c jstage -n "__fish_jstage_using_subcommand run" -l emit -d 'Run a Nervix codec ON EMITTING instead of ON INGESTION'
complete -c jstage -n "__fish_jstage_using_subcommand run" -l args -d 'Take the remaining arguments as strings in $ARGS.positional, not as files'
complete -c jstage -n "__fish_jstage_using_subcommand run" -l jsonargs -d 'The same, as JSON values'
complete -c jstage -n "__fish_jstage_using_subcommand run" -s R -l raw-input -d 'Read each line of text as a string'
complete -c jstage -n "__fish_jstage_using_subcommand run" -s n -l null-input -d 'Run once, on null; the program reads messages with input and inputs'
complete -c jstage -n "__fish_jstage_using_subcommand run" -s s -l slurp -d 'Make all messages one array'
complete -c jstage -n "__fish_jstage_using_subcommand run" -l pretty -d 'Indent JSON'
complete -c jstage -n "__fish_jstage_using_subcommand run" -s c -l compact-output -d 'One line per result, which is the default'
complete -c jstage -n "__fish_jstage_using_subcommand run" -s r -l raw-output -d 'Write string results as text, without quotes'
complete -c jstage -n "__fish_jstage_using_subcommand run" -s j -l join-output -d 'Like -r, with nothing between results'
complete -c jstage -n "__fish_jstage_using_subcommand run" -l raw-output0 -d 'Like -r, with NUL after each result'
complete -c jstage -n "__fish_jstage_using_subcommand run" -s S -l sort-keys -d 'Sort the keys of objects'
complete -c jstage -n "__fish_jstage_using_subcommand run" -s q -l quiet -d 'Write no results'
complete -c jstage -n "__fish_jstage_using_subcommand run" -l partial -d 'Write the results of split as they come, even if the message then fails'
complete -c jstage -n "__fish_jstage_using_subcommand run" -s e -l exit-status -d 'Status 1 if nothing was written or, outside filter, the last result is false or null'
complete -c jstage -n "__fish_jstage_using_subcommand run" -l all -d 'With filter: status 1 unless there are messages and all pass; each that does not is named'
complete -c jstage -n "__fish_jstage_using_subcommand run" -l trace -d 'Show the values after each step of the program'
complete -c jstage -n "__fish_jstage_using_subcommand run" -l stats -d 'Show counts per stage, and throughput'
complete -c jstage -n "__fish_jstage_using_subcommand run" -l redact -d 'Keep all data out of diagnostics: types and paths only'
complete -c jstage -n "__fish_jstage_using_subcommand run" -s h -l help -d 'Print help'
complete -c jstage -n "__fish_jstage_using_subcommand check" -l mode -d 'Check a program for this mode instead of definition files' -r -f -a "filter\t''
transform\t''
split\t''
project\t''"
complete -c jstage -n "__fish_jstage_using_subcommand check" -l stage -d 'Only this stage, task or codec' -r
complete -c jstage -n "__fish_jstage_using_subcommand check" -l skip -d 'Pass messages through this stage unchanged; may be repeated' -r
complete -c jstage -n "__fish_jstage_using_subcommand check" -s f -l from-file -d 'Read the program from a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand check" -l at -d 'Show the program only this part of each message, and put its results back there' -r
complete -c jstage -n "__fish_jstage_using_subcommand check" -l into -d 'Put each result here, keeping the rest of the message (not with filter)' -r
complete -c jstage -n "__fish_jstage_using_subcommand check" -l target -d 'Behave and refuse as this system does' -r -f -a "azure\t''
conductor\t''
nervix\t''
kpow\t''"
complete -c jstage -n "__fish_jstage_using_subcommand check" -l schema -d 'Every result must fit this JSON Schema, or Nervix schema (.nspl)' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand check" -s L -l library-path -d 'Look for modules in this folder; may be repeated' -r -f -a "(__fish_complete_directories)"
complete -c jstage -n "__fish_jstage_using_subcommand check" -l arg -d 'Set $NAME to a string' -r
complete -c jstage -n "__fish_jstage_using_subcommand check" -l argjson -d 'Set $NAME to a JSON value' -r
complete -c jstage -n "__fish_jstage_using_subcommand check" -l slurpfile -d 'Set $NAME to an array of the values in a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand check" -l rawfile -d 'Set $NAME to the text of a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand check" -l color -d 'When to use colour; auto means on a terminal, unless NO_COLOR is set' -r -f -a "auto\t''
always\t''
never\t''"
complete -c jstage -n "__fish_jstage_using_subcommand check" -l args -d 'Take the remaining arguments as strings in $ARGS.positional, not as files'
complete -c jstage -n "__fish_jstage_using_subcommand check" -l jsonargs -d 'The same, as JSON values'
complete -c jstage -n "__fish_jstage_using_subcommand check" -l redact -d 'Keep all data out of diagnostics: types and paths only'
complete -c jstage -n "__fish_jstage_using_subcommand check" -s h -l help -d 'Print help'
complete -c jstage -n "__fish_jstage_using_subcommand test" -l junit -d 'Also write a JUnit XML report' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand test" -l color -d 'When to use colour; auto means on a terminal, unless NO_COLOR is set' -r -f -a "auto\t''
always\t''
never\t''"
complete -c jstage -n "__fish_jstage_using_subcommand test" -l redact -d 'Keep all data out of diagnostics: types and paths only'
complete -c jstage -n "__fish_jstage_using_subcommand test" -s h -l help -d 'Print help'
complete -c jstage -n "__fish_jstage_using_subcommand completions" -s h -l help -d 'Print help'
complete -c jstage -n "__fish_jstage_using_subcommand man" -s h -l help -d 'Print help'
complete -c jstage -n "__fish_jstage_using_subcommand help; and not __fish_seen_subcommand_from filter transform split project run check test completions man help" -f -a "filter" -d 'Keep the messages for which PROGRAM gives true, unchanged'
complete -c jstage -n "__fish_jstage_using_subcommand help; and not __fish_seen_subcommand_from filter transform split project run check test completions man help" -f -a "transform" -d 'Replace each message with the one value that PROGRAM gives'
complete -c jstage -n "__fish_jstage_using_subcommand help; and not __fish_seen_subcommand_from filter transform split project run check test completions man help" -f -a "split" -d 'Replace each message with all the values that PROGRAM gives, or with none if it fails'
complete -c jstage -n "__fish_jstage_using_subcommand help; and not __fish_seen_subcommand_from filter transform split project run check test completions man help" -f -a "project" -d 'Cut each message down to a list of paths, keeping their nesting'
complete -c jstage -n "__fish_jstage_using_subcommand help; and not __fish_seen_subcommand_from filter transform split project run check test completions man help" -f -a "run" -d 'Run the stages of a pipeline file, or of an Azure, Conductor or Nervix definition'
complete -c jstage -n "__fish_jstage_using_subcommand help; and not __fish_seen_subcommand_from filter transform split project run check test completions man help" -f -a "check" -d 'Compile every program in some definitions, or one program, without reading messages'
complete -c jstage -n "__fish_jstage_using_subcommand help; and not __fish_seen_subcommand_from filter transform split project run check test completions man help" -f -a "test" -d 'Run suites of test cases'
complete -c jstage -n "__fish_jstage_using_subcommand help; and not __fish_seen_subcommand_from filter transform split project run check test completions man help" -f -a "completions" -d 'Print a completion script for a shell'
complete -c jstage -n "__fish_jstage_using_subcommand help; and not __fish_seen_subcommand_from filter transform split project run check test completions man help" -f -a "man" -d 'Print the man page'
complete -c jstage -n "__fish_jstage_using_subcommand help; and not __fish_seen_subcommand_from filter transform split project run check test completions man help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
