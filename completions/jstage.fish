# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_jstage_global_optspecs
    string join \n f/from-file= at= into= target= schema= L/library-path= arg= argjson= slurpfile= rawfile= dataset= args jsonargs from= R/raw-input malformed= max-message-size= threads= encoding= delimiter= no-header skip-lines= text= no-infer decimal-comma columns= no-formula-guard xml= proto= proto-path= message= delimited n/null-input s/slurp batch= stream stream-errors seq to= pretty c/compact-output indent= tab r/raw-output j/join-output raw-output0 S/sort-keys a/ascii-output C/color-output M/monochrome-output unbuffered b/binary q/quiet m/max-count= partial i/in-place diff anchors= force e/exit-status all on-error= rejects= trace stats redact color= memory= timeout= max-outputs= h/help V/version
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

complete -c jstage -n "__fish_jstage_needs_command" -s f -l from-file -d 'Read the program from a file' -r -F
complete -c jstage -n "__fish_jstage_needs_command" -l at -d 'Show the program only this part of each message, and put its results back there' -r
complete -c jstage -n "__fish_jstage_needs_command" -l into -d 'Put each result here, keeping the rest of the message (not with filter)' -r
complete -c jstage -n "__fish_jstage_needs_command" -l target -d 'Behave and refuse as this system does' -r -f -a "azure\t''
conductor\t''
nervix\t''
kpow\t''
jaq\t''"
complete -c jstage -n "__fish_jstage_needs_command" -l schema -d 'Every result must fit this JSON Schema, or Nervix schema (.nspl)' -r -F
complete -c jstage -n "__fish_jstage_needs_command" -s L -l library-path -d 'Look for modules in this folder; may be repeated' -r -f -a "(__fish_complete_directories)"
complete -c jstage -n "__fish_jstage_needs_command" -l arg -d 'Set $NAME to a string' -r
complete -c jstage -n "__fish_jstage_needs_command" -l argjson -d 'Set $NAME to a JSON value' -r
complete -c jstage -n "__fish_jstage_needs_command" -l slurpfile -d 'Set $NAME to an array of the values in a file' -r -F
complete -c jstage -n "__fish_jstage_needs_command" -l rawfile -d 'Set $NAME to the text of a file' -r -F
complete -c jstage -n "__fish_jstage_needs_command" -l dataset -d 'The records of a dataset, for Azure\'s enrich stages; may be repeated' -r
complete -c jstage -n "__fish_jstage_needs_command" -l from -d 'The input format [default: by file extension, else json]' -r -f -a "json\t''
jsonc\t''
yaml\t''
toml\t''
xml\t''
csv\t''
tsv\t''
cbor\t''
msgpack\t''
protobuf\t''
rejects\t''"
complete -c jstage -n "__fish_jstage_needs_command" -l malformed -d 'What to do with lines that cannot be parsed, as in a log that mixes JSON and text [default: fail]' -r -f -a "fail\t''
skip\t''
pass\t''"
complete -c jstage -n "__fish_jstage_needs_command" -l max-message-size -d 'The size of one message, such as 4096, 64KB or 1GiB [default: 1GB]' -r
complete -c jstage -n "__fish_jstage_needs_command" -l threads -d 'The number of threads that work on the input [default: all cores]' -r
complete -c jstage -n "__fish_jstage_needs_command" -l encoding -d 'The encoding of text that has no byte order mark, such as windows-1252 [default: utf-8]' -r
complete -c jstage -n "__fish_jstage_needs_command" -l delimiter -d 'The separator of CSV: one character, or `tab` [default: the one in the header; a comma in output]' -r
complete -c jstage -n "__fish_jstage_needs_command" -l skip-lines -d 'Pass over this many lines at the start of each CSV file' -r
complete -c jstage -n "__fish_jstage_needs_command" -l text -d 'Read these columns of CSV as text, even where they look like numbers' -r
complete -c jstage -n "__fish_jstage_needs_command" -l columns -d 'Write these columns of CSV or of a table [default: those of all results]' -r
complete -c jstage -n "__fish_jstage_needs_command" -l xml -d 'The shape of XML: {t, a, c} for each element, or its name as a key [default: tree]' -r -f -a "tree\t''
names\t''"
complete -c jstage -n "__fish_jstage_needs_command" -l proto -d 'A .proto file that defines the messages of Protobuf; may be repeated' -r -F
complete -c jstage -n "__fish_jstage_needs_command" -l proto-path -d 'Look for the imports of .proto files in this folder first; may be repeated' -r -f -a "(__fish_complete_directories)"
complete -c jstage -n "__fish_jstage_needs_command" -l message -d 'The type of the messages of Protobuf [default: the only one]' -r
complete -c jstage -n "__fish_jstage_needs_command" -l batch -d 'Make each N messages one array' -r
complete -c jstage -n "__fish_jstage_needs_command" -l to -d 'The output format [default: json]' -r -f -a "json\t''
jsonc\t''
yaml\t''
toml\t''
xml\t''
csv\t''
tsv\t''
cbor\t''
msgpack\t''
protobuf\t''
table\t''"
complete -c jstage -n "__fish_jstage_needs_command" -l indent -d 'Indent JSON by N spaces, up to 7' -r
complete -c jstage -n "__fish_jstage_needs_command" -s m -l max-count -d 'Stop after N results' -r
complete -c jstage -n "__fish_jstage_needs_command" -l anchors -d 'When an anchored YAML value is edited, whether its aliases follow it or keep the old value' -r -f -a "follow\t''
detach\t''"
complete -c jstage -n "__fish_jstage_needs_command" -l on-error -d 'What to do after a failed message [default: continue, but stop with -s or inputs]' -r -f -a "continue\t''
stop\t''"
complete -c jstage -n "__fish_jstage_needs_command" -l rejects -d 'Append each failed message to this file, for --from rejects' -r -F
complete -c jstage -n "__fish_jstage_needs_command" -l color -d 'When to use colour; auto means on a terminal, unless NO_COLOR is set' -r -f -a "auto\t''
always\t''
never\t''"
complete -c jstage -n "__fish_jstage_needs_command" -l memory -d 'What sorts and groups may hold before they spill to temporary files [default: a quarter of the memory]' -r
complete -c jstage -n "__fish_jstage_needs_command" -l timeout -d 'The time that one message may take [default: none]' -r
complete -c jstage -n "__fish_jstage_needs_command" -l max-outputs -d 'The results that one message may give [default: 100000000]' -r
complete -c jstage -n "__fish_jstage_needs_command" -l args -d 'Take the remaining arguments as strings in $ARGS.positional, not as files'
complete -c jstage -n "__fish_jstage_needs_command" -l jsonargs -d 'The same, as JSON values'
complete -c jstage -n "__fish_jstage_needs_command" -s R -l raw-input -d 'Read each line of text as a string'
complete -c jstage -n "__fish_jstage_needs_command" -l no-header -d 'CSV has no header, so rows are arrays; with other input, write no header'
complete -c jstage -n "__fish_jstage_needs_command" -l no-infer -d 'Read every cell of CSV as text'
complete -c jstage -n "__fish_jstage_needs_command" -l decimal-comma -d 'Read 1,5 in CSV as a number'
complete -c jstage -n "__fish_jstage_needs_command" -l no-formula-guard -d 'Write text that a spreadsheet would run as it is, without a leading \''
complete -c jstage -n "__fish_jstage_needs_command" -l delimited -d 'Each message of Protobuf follows its length, as a varint'
complete -c jstage -n "__fish_jstage_needs_command" -s n -l null-input -d 'Run once, on null; the program reads messages with input and inputs'
complete -c jstage -n "__fish_jstage_needs_command" -s s -l slurp -d 'Make all messages one array'
complete -c jstage -n "__fish_jstage_needs_command" -l stream -d 'Read JSON as events, [PATH, LEAF] and [PATH], in little memory'
complete -c jstage -n "__fish_jstage_needs_command" -l stream-errors -d 'Like --stream, and a fault is an event too: [CAUSE, PATH]'
complete -c jstage -n "__fish_jstage_needs_command" -l seq -d 'Read and write JSON text sequences (RFC 7464)'
complete -c jstage -n "__fish_jstage_needs_command" -l pretty -d 'Indent JSON, which is the default with no mode'
complete -c jstage -n "__fish_jstage_needs_command" -s c -l compact-output -d 'One line per result, which is the default in a mode'
complete -c jstage -n "__fish_jstage_needs_command" -l tab -d 'Indent JSON by tabs'
complete -c jstage -n "__fish_jstage_needs_command" -s r -l raw-output -d 'Write string results as text, without quotes'
complete -c jstage -n "__fish_jstage_needs_command" -s j -l join-output -d 'Like -r, with nothing between results'
complete -c jstage -n "__fish_jstage_needs_command" -l raw-output0 -d 'Like -r, with NUL after each result'
complete -c jstage -n "__fish_jstage_needs_command" -s S -l sort-keys -d 'Sort the keys of objects'
complete -c jstage -n "__fish_jstage_needs_command" -s a -l ascii-output -d 'Write an escape for each character outside ASCII'
complete -c jstage -n "__fish_jstage_needs_command" -s C -l color-output -d 'Colour JSON, even in a pipe'
complete -c jstage -n "__fish_jstage_needs_command" -s M -l monochrome-output -d 'Do not colour JSON'
complete -c jstage -n "__fish_jstage_needs_command" -l unbuffered -d 'Write each result at once'
complete -c jstage -n "__fish_jstage_needs_command" -s b -l binary -d 'As in jq; line ends are never translated anyway'
complete -c jstage -n "__fish_jstage_needs_command" -s q -l quiet -d 'Write no results'
complete -c jstage -n "__fish_jstage_needs_command" -l partial -d 'Write the results of split as they come, even if the message then fails'
complete -c jstage -n "__fish_jstage_needs_command" -s i -l in-place -d 'Write each file\'s results back to it, changing only what the program changed'
complete -c jstage -n "__fish_jstage_needs_command" -l diff -d 'Print what -i would change as a unified diff, change nothing, and exit with 1 if there is a change'
complete -c jstage -n "__fish_jstage_needs_command" -l force -d 'Store a result even if it is a scalar, or only a part of its message'
complete -c jstage -n "__fish_jstage_needs_command" -s e -l exit-status -d 'Fail if there is no result or, outside filter, the last is false or null'
complete -c jstage -n "__fish_jstage_needs_command" -l all -d 'With filter: status 1 unless there are messages and all pass; each that does not is named'
complete -c jstage -n "__fish_jstage_needs_command" -l trace -d 'Show the values after each step of the program'
complete -c jstage -n "__fish_jstage_needs_command" -l stats -d 'Show counts per stage, and throughput'
complete -c jstage -n "__fish_jstage_needs_command" -l redact -d 'Keep all data out of diagnostics: types and paths only'
complete -c jstage -n "__fish_jstage_needs_command" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c jstage -n "__fish_jstage_needs_command" -s V -l version -d 'Print version'
complete -c jstage -n "__fish_jstage_needs_command" -a "filter" -d 'Keep the messages for which PROGRAM gives true, unchanged'
complete -c jstage -n "__fish_jstage_needs_command" -a "transform" -d 'Replace each message with the one value that PROGRAM gives'
complete -c jstage -n "__fish_jstage_needs_command" -a "split" -d 'Replace each message with all the values that PROGRAM gives, or with none if it fails'
complete -c jstage -n "__fish_jstage_needs_command" -a "project" -d 'Cut each message down to a list of paths, keeping their nesting'
complete -c jstage -n "__fish_jstage_needs_command" -a "run" -d 'Run the stages of a pipeline file, or of an Azure, Conductor or Nervix definition'
complete -c jstage -n "__fish_jstage_needs_command" -a "check" -d 'Compile every program in some definitions, or one program, without reading messages'
complete -c jstage -n "__fish_jstage_needs_command" -a "test" -d 'Run suites of test cases'
complete -c jstage -n "__fish_jstage_needs_command" -a "describe" -d 'Show the paths in some data, with their types and values'
complete -c jstage -n "__fish_jstage_needs_command" -a "explore" -d 'Write a program while watching its results, and print the finished command'
complete -c jstage -n "__fish_jstage_needs_command" -a "completions" -d 'Print a completion script for a shell'
complete -c jstage -n "__fish_jstage_needs_command" -a "man" -d 'Print the man page'
complete -c jstage -n "__fish_jstage_needs_command" -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -s f -l from-file -d 'Read the program from a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l at -d 'Show the program only this part of each message, and put its results back there' -r
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l into -d 'Put each result here, keeping the rest of the message (not with filter)' -r
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l target -d 'Behave and refuse as this system does' -r -f -a "azure\t''
conductor\t''
nervix\t''
kpow\t''
jaq\t''"
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l schema -d 'Every result must fit this JSON Schema, or Nervix schema (.nspl)' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand filter" -s L -l library-path -d 'Look for modules in this folder; may be repeated' -r -f -a "(__fish_complete_directories)"
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l arg -d 'Set $NAME to a string' -r
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l argjson -d 'Set $NAME to a JSON value' -r
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l slurpfile -d 'Set $NAME to an array of the values in a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l rawfile -d 'Set $NAME to the text of a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l dataset -d 'The records of a dataset, for Azure\'s enrich stages; may be repeated' -r
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l from -d 'The input format [default: by file extension, else json]' -r -f -a "json\t''
jsonc\t''
yaml\t''
toml\t''
xml\t''
csv\t''
tsv\t''
cbor\t''
msgpack\t''
protobuf\t''
rejects\t''"
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l malformed -d 'What to do with lines that cannot be parsed, as in a log that mixes JSON and text [default: fail]' -r -f -a "fail\t''
skip\t''
pass\t''"
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l max-message-size -d 'The size of one message, such as 4096, 64KB or 1GiB [default: 1GB]' -r
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l threads -d 'The number of threads that work on the input [default: all cores]' -r
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l encoding -d 'The encoding of text that has no byte order mark, such as windows-1252 [default: utf-8]' -r
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l delimiter -d 'The separator of CSV: one character, or `tab` [default: the one in the header; a comma in output]' -r
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l skip-lines -d 'Pass over this many lines at the start of each CSV file' -r
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l text -d 'Read these columns of CSV as text, even where they look like numbers' -r
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l columns -d 'Write these columns of CSV or of a table [default: those of all results]' -r
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l xml -d 'The shape of XML: {t, a, c} for each element, or its name as a key [default: tree]' -r -f -a "tree\t''
names\t''"
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l proto -d 'A .proto file that defines the messages of Protobuf; may be repeated' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l proto-path -d 'Look for the imports of .proto files in this folder first; may be repeated' -r -f -a "(__fish_complete_directories)"
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l message -d 'The type of the messages of Protobuf [default: the only one]' -r
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l batch -d 'Make each N messages one array' -r
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l to -d 'The output format [default: json]' -r -f -a "json\t''
jsonc\t''
yaml\t''
toml\t''
xml\t''
csv\t''
tsv\t''
cbor\t''
msgpack\t''
protobuf\t''
table\t''"
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l indent -d 'Indent JSON by N spaces, up to 7' -r
complete -c jstage -n "__fish_jstage_using_subcommand filter" -s m -l max-count -d 'Stop after N results' -r
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l anchors -d 'When an anchored YAML value is edited, whether its aliases follow it or keep the old value' -r -f -a "follow\t''
detach\t''"
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l on-error -d 'What to do after a failed message [default: continue, but stop with -s or inputs]' -r -f -a "continue\t''
stop\t''"
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l rejects -d 'Append each failed message to this file, for --from rejects' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l color -d 'When to use colour; auto means on a terminal, unless NO_COLOR is set' -r -f -a "auto\t''
always\t''
never\t''"
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l memory -d 'What sorts and groups may hold before they spill to temporary files [default: a quarter of the memory]' -r
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l timeout -d 'The time that one message may take [default: none]' -r
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l max-outputs -d 'The results that one message may give [default: 100000000]' -r
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l args -d 'Take the remaining arguments as strings in $ARGS.positional, not as files'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l jsonargs -d 'The same, as JSON values'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -s R -l raw-input -d 'Read each line of text as a string'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l no-header -d 'CSV has no header, so rows are arrays; with other input, write no header'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l no-infer -d 'Read every cell of CSV as text'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l decimal-comma -d 'Read 1,5 in CSV as a number'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l no-formula-guard -d 'Write text that a spreadsheet would run as it is, without a leading \''
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l delimited -d 'Each message of Protobuf follows its length, as a varint'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -s n -l null-input -d 'Run once, on null; the program reads messages with input and inputs'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -s s -l slurp -d 'Make all messages one array'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l stream -d 'Read JSON as events, [PATH, LEAF] and [PATH], in little memory'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l stream-errors -d 'Like --stream, and a fault is an event too: [CAUSE, PATH]'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l seq -d 'Read and write JSON text sequences (RFC 7464)'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l pretty -d 'Indent JSON, which is the default with no mode'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -s c -l compact-output -d 'One line per result, which is the default in a mode'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l tab -d 'Indent JSON by tabs'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -s r -l raw-output -d 'Write string results as text, without quotes'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -s j -l join-output -d 'Like -r, with nothing between results'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l raw-output0 -d 'Like -r, with NUL after each result'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -s S -l sort-keys -d 'Sort the keys of objects'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -s a -l ascii-output -d 'Write an escape for each character outside ASCII'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -s C -l color-output -d 'Colour JSON, even in a pipe'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -s M -l monochrome-output -d 'Do not colour JSON'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l unbuffered -d 'Write each result at once'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -s b -l binary -d 'As in jq; line ends are never translated anyway'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -s q -l quiet -d 'Write no results'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l partial -d 'Write the results of split as they come, even if the message then fails'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -s i -l in-place -d 'Write each file\'s results back to it, changing only what the program changed'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l diff -d 'Print what -i would change as a unified diff, change nothing, and exit with 1 if there is a change'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l force -d 'Store a result even if it is a scalar, or only a part of its message'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -s e -l exit-status -d 'Fail if there is no result or, outside filter, the last is false or null'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l all -d 'With filter: status 1 unless there are messages and all pass; each that does not is named'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l trace -d 'Show the values after each step of the program'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l stats -d 'Show counts per stage, and throughput'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -l redact -d 'Keep all data out of diagnostics: types and paths only'
complete -c jstage -n "__fish_jstage_using_subcommand filter" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -s f -l from-file -d 'Read the program from a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l at -d 'Show the program only this part of each message, and put its results back there' -r
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l into -d 'Put each result here, keeping the rest of the message (not with filter)' -r
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l target -d 'Behave and refuse as this system does' -r -f -a "azure\t''
conductor\t''
nervix\t''
kpow\t''
jaq\t''"
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l schema -d 'Every result must fit this JSON Schema, or Nervix schema (.nspl)' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand transform" -s L -l library-path -d 'Look for modules in this folder; may be repeated' -r -f -a "(__fish_complete_directories)"
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l arg -d 'Set $NAME to a string' -r
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l argjson -d 'Set $NAME to a JSON value' -r
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l slurpfile -d 'Set $NAME to an array of the values in a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l rawfile -d 'Set $NAME to the text of a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l dataset -d 'The records of a dataset, for Azure\'s enrich stages; may be repeated' -r
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l from -d 'The input format [default: by file extension, else json]' -r -f -a "json\t''
jsonc\t''
yaml\t''
toml\t''
xml\t''
csv\t''
tsv\t''
cbor\t''
msgpack\t''
protobuf\t''
rejects\t''"
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l malformed -d 'What to do with lines that cannot be parsed, as in a log that mixes JSON and text [default: fail]' -r -f -a "fail\t''
skip\t''
pass\t''"
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l max-message-size -d 'The size of one message, such as 4096, 64KB or 1GiB [default: 1GB]' -r
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l threads -d 'The number of threads that work on the input [default: all cores]' -r
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l encoding -d 'The encoding of text that has no byte order mark, such as windows-1252 [default: utf-8]' -r
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l delimiter -d 'The separator of CSV: one character, or `tab` [default: the one in the header; a comma in output]' -r
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l skip-lines -d 'Pass over this many lines at the start of each CSV file' -r
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l text -d 'Read these columns of CSV as text, even where they look like numbers' -r
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l columns -d 'Write these columns of CSV or of a table [default: those of all results]' -r
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l xml -d 'The shape of XML: {t, a, c} for each element, or its name as a key [default: tree]' -r -f -a "tree\t''
names\t''"
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l proto -d 'A .proto file that defines the messages of Protobuf; may be repeated' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l proto-path -d 'Look for the imports of .proto files in this folder first; may be repeated' -r -f -a "(__fish_complete_directories)"
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l message -d 'The type of the messages of Protobuf [default: the only one]' -r
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l batch -d 'Make each N messages one array' -r
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l to -d 'The output format [default: json]' -r -f -a "json\t''
jsonc\t''
yaml\t''
toml\t''
xml\t''
csv\t''
tsv\t''
cbor\t''
msgpack\t''
protobuf\t''
table\t''"
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l indent -d 'Indent JSON by N spaces, up to 7' -r
complete -c jstage -n "__fish_jstage_using_subcommand transform" -s m -l max-count -d 'Stop after N results' -r
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l anchors -d 'When an anchored YAML value is edited, whether its aliases follow it or keep the old value' -r -f -a "follow\t''
detach\t''"
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l on-error -d 'What to do after a failed message [default: continue, but stop with -s or inputs]' -r -f -a "continue\t''
stop\t''"
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l rejects -d 'Append each failed message to this file, for --from rejects' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l color -d 'When to use colour; auto means on a terminal, unless NO_COLOR is set' -r -f -a "auto\t''
always\t''
never\t''"
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l memory -d 'What sorts and groups may hold before they spill to temporary files [default: a quarter of the memory]' -r
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l timeout -d 'The time that one message may take [default: none]' -r
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l max-outputs -d 'The results that one message may give [default: 100000000]' -r
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l args -d 'Take the remaining arguments as strings in $ARGS.positional, not as files'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l jsonargs -d 'The same, as JSON values'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -s R -l raw-input -d 'Read each line of text as a string'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l no-header -d 'CSV has no header, so rows are arrays; with other input, write no header'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l no-infer -d 'Read every cell of CSV as text'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l decimal-comma -d 'Read 1,5 in CSV as a number'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l no-formula-guard -d 'Write text that a spreadsheet would run as it is, without a leading \''
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l delimited -d 'Each message of Protobuf follows its length, as a varint'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -s n -l null-input -d 'Run once, on null; the program reads messages with input and inputs'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -s s -l slurp -d 'Make all messages one array'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l stream -d 'Read JSON as events, [PATH, LEAF] and [PATH], in little memory'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l stream-errors -d 'Like --stream, and a fault is an event too: [CAUSE, PATH]'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l seq -d 'Read and write JSON text sequences (RFC 7464)'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l pretty -d 'Indent JSON, which is the default with no mode'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -s c -l compact-output -d 'One line per result, which is the default in a mode'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l tab -d 'Indent JSON by tabs'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -s r -l raw-output -d 'Write string results as text, without quotes'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -s j -l join-output -d 'Like -r, with nothing between results'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l raw-output0 -d 'Like -r, with NUL after each result'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -s S -l sort-keys -d 'Sort the keys of objects'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -s a -l ascii-output -d 'Write an escape for each character outside ASCII'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -s C -l color-output -d 'Colour JSON, even in a pipe'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -s M -l monochrome-output -d 'Do not colour JSON'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l unbuffered -d 'Write each result at once'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -s b -l binary -d 'As in jq; line ends are never translated anyway'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -s q -l quiet -d 'Write no results'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l partial -d 'Write the results of split as they come, even if the message then fails'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -s i -l in-place -d 'Write each file\'s results back to it, changing only what the program changed'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l diff -d 'Print what -i would change as a unified diff, change nothing, and exit with 1 if there is a change'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l force -d 'Store a result even if it is a scalar, or only a part of its message'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -s e -l exit-status -d 'Fail if there is no result or, outside filter, the last is false or null'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l all -d 'With filter: status 1 unless there are messages and all pass; each that does not is named'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l trace -d 'Show the values after each step of the program'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l stats -d 'Show counts per stage, and throughput'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -l redact -d 'Keep all data out of diagnostics: types and paths only'
complete -c jstage -n "__fish_jstage_using_subcommand transform" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c jstage -n "__fish_jstage_using_subcommand split" -s f -l from-file -d 'Read the program from a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand split" -l at -d 'Show the program only this part of each message, and put its results back there' -r
complete -c jstage -n "__fish_jstage_using_subcommand split" -l into -d 'Put each result here, keeping the rest of the message (not with filter)' -r
complete -c jstage -n "__fish_jstage_using_subcommand split" -l target -d 'Behave and refuse as this system does' -r -f -a "azure\t''
conductor\t''
nervix\t''
kpow\t''
jaq\t''"
complete -c jstage -n "__fish_jstage_using_subcommand split" -l schema -d 'Every result must fit this JSON Schema, or Nervix schema (.nspl)' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand split" -s L -l library-path -d 'Look for modules in this folder; may be repeated' -r -f -a "(__fish_complete_directories)"
complete -c jstage -n "__fish_jstage_using_subcommand split" -l arg -d 'Set $NAME to a string' -r
complete -c jstage -n "__fish_jstage_using_subcommand split" -l argjson -d 'Set $NAME to a JSON value' -r
complete -c jstage -n "__fish_jstage_using_subcommand split" -l slurpfile -d 'Set $NAME to an array of the values in a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand split" -l rawfile -d 'Set $NAME to the text of a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand split" -l dataset -d 'The records of a dataset, for Azure\'s enrich stages; may be repeated' -r
complete -c jstage -n "__fish_jstage_using_subcommand split" -l from -d 'The input format [default: by file extension, else json]' -r -f -a "json\t''
jsonc\t''
yaml\t''
toml\t''
xml\t''
csv\t''
tsv\t''
cbor\t''
msgpack\t''
protobuf\t''
rejects\t''"
complete -c jstage -n "__fish_jstage_using_subcommand split" -l malformed -d 'What to do with lines that cannot be parsed, as in a log that mixes JSON and text [default: fail]' -r -f -a "fail\t''
skip\t''
pass\t''"
complete -c jstage -n "__fish_jstage_using_subcommand split" -l max-message-size -d 'The size of one message, such as 4096, 64KB or 1GiB [default: 1GB]' -r
complete -c jstage -n "__fish_jstage_using_subcommand split" -l threads -d 'The number of threads that work on the input [default: all cores]' -r
complete -c jstage -n "__fish_jstage_using_subcommand split" -l encoding -d 'The encoding of text that has no byte order mark, such as windows-1252 [default: utf-8]' -r
complete -c jstage -n "__fish_jstage_using_subcommand split" -l delimiter -d 'The separator of CSV: one character, or `tab` [default: the one in the header; a comma in output]' -r
complete -c jstage -n "__fish_jstage_using_subcommand split" -l skip-lines -d 'Pass over this many lines at the start of each CSV file' -r
complete -c jstage -n "__fish_jstage_using_subcommand split" -l text -d 'Read these columns of CSV as text, even where they look like numbers' -r
complete -c jstage -n "__fish_jstage_using_subcommand split" -l columns -d 'Write these columns of CSV or of a table [default: those of all results]' -r
complete -c jstage -n "__fish_jstage_using_subcommand split" -l xml -d 'The shape of XML: {t, a, c} for each element, or its name as a key [default: tree]' -r -f -a "tree\t''
names\t''"
complete -c jstage -n "__fish_jstage_using_subcommand split" -l proto -d 'A .proto file that defines the messages of Protobuf; may be repeated' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand split" -l proto-path -d 'Look for the imports of .proto files in this folder first; may be repeated' -r -f -a "(__fish_complete_directories)"
complete -c jstage -n "__fish_jstage_using_subcommand split" -l message -d 'The type of the messages of Protobuf [default: the only one]' -r
complete -c jstage -n "__fish_jstage_using_subcommand split" -l batch -d 'Make each N messages one array' -r
complete -c jstage -n "__fish_jstage_using_subcommand split" -l to -d 'The output format [default: json]' -r -f -a "json\t''
jsonc\t''
yaml\t''
toml\t''
xml\t''
csv\t''
tsv\t''
cbor\t''
msgpack\t''
protobuf\t''
table\t''"
complete -c jstage -n "__fish_jstage_using_subcommand split" -l indent -d 'Indent JSON by N spaces, up to 7' -r
complete -c jstage -n "__fish_jstage_using_subcommand split" -s m -l max-count -d 'Stop after N results' -r
complete -c jstage -n "__fish_jstage_using_subcommand split" -l anchors -d 'When an anchored YAML value is edited, whether its aliases follow it or keep the old value' -r -f -a "follow\t''
detach\t''"
complete -c jstage -n "__fish_jstage_using_subcommand split" -l on-error -d 'What to do after a failed message [default: continue, but stop with -s or inputs]' -r -f -a "continue\t''
stop\t''"
complete -c jstage -n "__fish_jstage_using_subcommand split" -l rejects -d 'Append each failed message to this file, for --from rejects' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand split" -l color -d 'When to use colour; auto means on a terminal, unless NO_COLOR is set' -r -f -a "auto\t''
always\t''
never\t''"
complete -c jstage -n "__fish_jstage_using_subcommand split" -l memory -d 'What sorts and groups may hold before they spill to temporary files [default: a quarter of the memory]' -r
complete -c jstage -n "__fish_jstage_using_subcommand split" -l timeout -d 'The time that one message may take [default: none]' -r
complete -c jstage -n "__fish_jstage_using_subcommand split" -l max-outputs -d 'The results that one message may give [default: 100000000]' -r
complete -c jstage -n "__fish_jstage_using_subcommand split" -l args -d 'Take the remaining arguments as strings in $ARGS.positional, not as files'
complete -c jstage -n "__fish_jstage_using_subcommand split" -l jsonargs -d 'The same, as JSON values'
complete -c jstage -n "__fish_jstage_using_subcommand split" -s R -l raw-input -d 'Read each line of text as a string'
complete -c jstage -n "__fish_jstage_using_subcommand split" -l no-header -d 'CSV has no header, so rows are arrays; with other input, write no header'
complete -c jstage -n "__fish_jstage_using_subcommand split" -l no-infer -d 'Read every cell of CSV as text'
complete -c jstage -n "__fish_jstage_using_subcommand split" -l decimal-comma -d 'Read 1,5 in CSV as a number'
complete -c jstage -n "__fish_jstage_using_subcommand split" -l no-formula-guard -d 'Write text that a spreadsheet would run as it is, without a leading \''
complete -c jstage -n "__fish_jstage_using_subcommand split" -l delimited -d 'Each message of Protobuf follows its length, as a varint'
complete -c jstage -n "__fish_jstage_using_subcommand split" -s n -l null-input -d 'Run once, on null; the program reads messages with input and inputs'
complete -c jstage -n "__fish_jstage_using_subcommand split" -s s -l slurp -d 'Make all messages one array'
complete -c jstage -n "__fish_jstage_using_subcommand split" -l stream -d 'Read JSON as events, [PATH, LEAF] and [PATH], in little memory'
complete -c jstage -n "__fish_jstage_using_subcommand split" -l stream-errors -d 'Like --stream, and a fault is an event too: [CAUSE, PATH]'
complete -c jstage -n "__fish_jstage_using_subcommand split" -l seq -d 'Read and write JSON text sequences (RFC 7464)'
complete -c jstage -n "__fish_jstage_using_subcommand split" -l pretty -d 'Indent JSON, which is the default with no mode'
complete -c jstage -n "__fish_jstage_using_subcommand split" -s c -l compact-output -d 'One line per result, which is the default in a mode'
complete -c jstage -n "__fish_jstage_using_subcommand split" -l tab -d 'Indent JSON by tabs'
complete -c jstage -n "__fish_jstage_using_subcommand split" -s r -l raw-output -d 'Write string results as text, without quotes'
complete -c jstage -n "__fish_jstage_using_subcommand split" -s j -l join-output -d 'Like -r, with nothing between results'
complete -c jstage -n "__fish_jstage_using_subcommand split" -l raw-output0 -d 'Like -r, with NUL after each result'
complete -c jstage -n "__fish_jstage_using_subcommand split" -s S -l sort-keys -d 'Sort the keys of objects'
complete -c jstage -n "__fish_jstage_using_subcommand split" -s a -l ascii-output -d 'Write an escape for each character outside ASCII'
complete -c jstage -n "__fish_jstage_using_subcommand split" -s C -l color-output -d 'Colour JSON, even in a pipe'
complete -c jstage -n "__fish_jstage_using_subcommand split" -s M -l monochrome-output -d 'Do not colour JSON'
complete -c jstage -n "__fish_jstage_using_subcommand split" -l unbuffered -d 'Write each result at once'
complete -c jstage -n "__fish_jstage_using_subcommand split" -s b -l binary -d 'As in jq; line ends are never translated anyway'
complete -c jstage -n "__fish_jstage_using_subcommand split" -s q -l quiet -d 'Write no results'
complete -c jstage -n "__fish_jstage_using_subcommand split" -l partial -d 'Write the results of split as they come, even if the message then fails'
complete -c jstage -n "__fish_jstage_using_subcommand split" -s i -l in-place -d 'Write each file\'s results back to it, changing only what the program changed'
complete -c jstage -n "__fish_jstage_using_subcommand split" -l diff -d 'Print what -i would change as a unified diff, change nothing, and exit with 1 if there is a change'
complete -c jstage -n "__fish_jstage_using_subcommand split" -l force -d 'Store a result even if it is a scalar, or only a part of its message'
complete -c jstage -n "__fish_jstage_using_subcommand split" -s e -l exit-status -d 'Fail if there is no result or, outside filter, the last is false or null'
complete -c jstage -n "__fish_jstage_using_subcommand split" -l all -d 'With filter: status 1 unless there are messages and all pass; each that does not is named'
complete -c jstage -n "__fish_jstage_using_subcommand split" -l trace -d 'Show the values after each step of the program'
complete -c jstage -n "__fish_jstage_using_subcommand split" -l stats -d 'Show counts per stage, and throughput'
complete -c jstage -n "__fish_jstage_using_subcommand split" -l redact -d 'Keep all data out of diagnostics: types and paths only'
complete -c jstage -n "__fish_jstage_using_subcommand split" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c jstage -n "__fish_jstage_using_subcommand project" -s f -l from-file -d 'Read the program from a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand project" -l at -d 'Show the program only this part of each message, and put its results back there' -r
complete -c jstage -n "__fish_jstage_using_subcommand project" -l into -d 'Put each result here, keeping the rest of the message (not with filter)' -r
complete -c jstage -n "__fish_jstage_using_subcommand project" -l target -d 'Behave and refuse as this system does' -r -f -a "azure\t''
conductor\t''
nervix\t''
kpow\t''
jaq\t''"
complete -c jstage -n "__fish_jstage_using_subcommand project" -l schema -d 'Every result must fit this JSON Schema, or Nervix schema (.nspl)' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand project" -s L -l library-path -d 'Look for modules in this folder; may be repeated' -r -f -a "(__fish_complete_directories)"
complete -c jstage -n "__fish_jstage_using_subcommand project" -l arg -d 'Set $NAME to a string' -r
complete -c jstage -n "__fish_jstage_using_subcommand project" -l argjson -d 'Set $NAME to a JSON value' -r
complete -c jstage -n "__fish_jstage_using_subcommand project" -l slurpfile -d 'Set $NAME to an array of the values in a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand project" -l rawfile -d 'Set $NAME to the text of a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand project" -l dataset -d 'The records of a dataset, for Azure\'s enrich stages; may be repeated' -r
complete -c jstage -n "__fish_jstage_using_subcommand project" -l from -d 'The input format [default: by file extension, else json]' -r -f -a "json\t''
jsonc\t''
yaml\t''
toml\t''
xml\t''
csv\t''
tsv\t''
cbor\t''
msgpack\t''
protobuf\t''
rejects\t''"
complete -c jstage -n "__fish_jstage_using_subcommand project" -l malformed -d 'What to do with lines that cannot be parsed, as in a log that mixes JSON and text [default: fail]' -r -f -a "fail\t''
skip\t''
pass\t''"
complete -c jstage -n "__fish_jstage_using_subcommand project" -l max-message-size -d 'The size of one message, such as 4096, 64KB or 1GiB [default: 1GB]' -r
complete -c jstage -n "__fish_jstage_using_subcommand project" -l threads -d 'The number of threads that work on the input [default: all cores]' -r
complete -c jstage -n "__fish_jstage_using_subcommand project" -l encoding -d 'The encoding of text that has no byte order mark, such as windows-1252 [default: utf-8]' -r
complete -c jstage -n "__fish_jstage_using_subcommand project" -l delimiter -d 'The separator of CSV: one character, or `tab` [default: the one in the header; a comma in output]' -r
complete -c jstage -n "__fish_jstage_using_subcommand project" -l skip-lines -d 'Pass over this many lines at the start of each CSV file' -r
complete -c jstage -n "__fish_jstage_using_subcommand project" -l text -d 'Read these columns of CSV as text, even where they look like numbers' -r
complete -c jstage -n "__fish_jstage_using_subcommand project" -l columns -d 'Write these columns of CSV or of a table [default: those of all results]' -r
complete -c jstage -n "__fish_jstage_using_subcommand project" -l xml -d 'The shape of XML: {t, a, c} for each element, or its name as a key [default: tree]' -r -f -a "tree\t''
names\t''"
complete -c jstage -n "__fish_jstage_using_subcommand project" -l proto -d 'A .proto file that defines the messages of Protobuf; may be repeated' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand project" -l proto-path -d 'Look for the imports of .proto files in this folder first; may be repeated' -r -f -a "(__fish_complete_directories)"
complete -c jstage -n "__fish_jstage_using_subcommand project" -l message -d 'The type of the messages of Protobuf [default: the only one]' -r
complete -c jstage -n "__fish_jstage_using_subcommand project" -l batch -d 'Make each N messages one array' -r
complete -c jstage -n "__fish_jstage_using_subcommand project" -l to -d 'The output format [default: json]' -r -f -a "json\t''
jsonc\t''
yaml\t''
toml\t''
xml\t''
csv\t''
tsv\t''
cbor\t''
msgpack\t''
protobuf\t''
table\t''"
complete -c jstage -n "__fish_jstage_using_subcommand project" -l indent -d 'Indent JSON by N spaces, up to 7' -r
complete -c jstage -n "__fish_jstage_using_subcommand project" -s m -l max-count -d 'Stop after N results' -r
complete -c jstage -n "__fish_jstage_using_subcommand project" -l anchors -d 'When an anchored YAML value is edited, whether its aliases follow it or keep the old value' -r -f -a "follow\t''
detach\t''"
complete -c jstage -n "__fish_jstage_using_subcommand project" -l on-error -d 'What to do after a failed message [default: continue, but stop with -s or inputs]' -r -f -a "continue\t''
stop\t''"
complete -c jstage -n "__fish_jstage_using_subcommand project" -l rejects -d 'Append each failed message to this file, for --from rejects' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand project" -l color -d 'When to use colour; auto means on a terminal, unless NO_COLOR is set' -r -f -a "auto\t''
always\t''
never\t''"
complete -c jstage -n "__fish_jstage_using_subcommand project" -l memory -d 'What sorts and groups may hold before they spill to temporary files [default: a quarter of the memory]' -r
complete -c jstage -n "__fish_jstage_using_subcommand project" -l timeout -d 'The time that one message may take [default: none]' -r
complete -c jstage -n "__fish_jstage_using_subcommand project" -l max-outputs -d 'The results that one message may give [default: 100000000]' -r
complete -c jstage -n "__fish_jstage_using_subcommand project" -l args -d 'Take the remaining arguments as strings in $ARGS.positional, not as files'
complete -c jstage -n "__fish_jstage_using_subcommand project" -l jsonargs -d 'The same, as JSON values'
complete -c jstage -n "__fish_jstage_using_subcommand project" -s R -l raw-input -d 'Read each line of text as a string'
complete -c jstage -n "__fish_jstage_using_subcommand project" -l no-header -d 'CSV has no header, so rows are arrays; with other input, write no header'
complete -c jstage -n "__fish_jstage_using_subcommand project" -l no-infer -d 'Read every cell of CSV as text'
complete -c jstage -n "__fish_jstage_using_subcommand project" -l decimal-comma -d 'Read 1,5 in CSV as a number'
complete -c jstage -n "__fish_jstage_using_subcommand project" -l no-formula-guard -d 'Write text that a spreadsheet would run as it is, without a leading \''
complete -c jstage -n "__fish_jstage_using_subcommand project" -l delimited -d 'Each message of Protobuf follows its length, as a varint'
complete -c jstage -n "__fish_jstage_using_subcommand project" -s n -l null-input -d 'Run once, on null; the program reads messages with input and inputs'
complete -c jstage -n "__fish_jstage_using_subcommand project" -s s -l slurp -d 'Make all messages one array'
complete -c jstage -n "__fish_jstage_using_subcommand project" -l stream -d 'Read JSON as events, [PATH, LEAF] and [PATH], in little memory'
complete -c jstage -n "__fish_jstage_using_subcommand project" -l stream-errors -d 'Like --stream, and a fault is an event too: [CAUSE, PATH]'
complete -c jstage -n "__fish_jstage_using_subcommand project" -l seq -d 'Read and write JSON text sequences (RFC 7464)'
complete -c jstage -n "__fish_jstage_using_subcommand project" -l pretty -d 'Indent JSON, which is the default with no mode'
complete -c jstage -n "__fish_jstage_using_subcommand project" -s c -l compact-output -d 'One line per result, which is the default in a mode'
complete -c jstage -n "__fish_jstage_using_subcommand project" -l tab -d 'Indent JSON by tabs'
complete -c jstage -n "__fish_jstage_using_subcommand project" -s r -l raw-output -d 'Write string results as text, without quotes'
complete -c jstage -n "__fish_jstage_using_subcommand project" -s j -l join-output -d 'Like -r, with nothing between results'
complete -c jstage -n "__fish_jstage_using_subcommand project" -l raw-output0 -d 'Like -r, with NUL after each result'
complete -c jstage -n "__fish_jstage_using_subcommand project" -s S -l sort-keys -d 'Sort the keys of objects'
complete -c jstage -n "__fish_jstage_using_subcommand project" -s a -l ascii-output -d 'Write an escape for each character outside ASCII'
complete -c jstage -n "__fish_jstage_using_subcommand project" -s C -l color-output -d 'Colour JSON, even in a pipe'
complete -c jstage -n "__fish_jstage_using_subcommand project" -s M -l monochrome-output -d 'Do not colour JSON'
complete -c jstage -n "__fish_jstage_using_subcommand project" -l unbuffered -d 'Write each result at once'
complete -c jstage -n "__fish_jstage_using_subcommand project" -s b -l binary -d 'As in jq; line ends are never translated anyway'
complete -c jstage -n "__fish_jstage_using_subcommand project" -s q -l quiet -d 'Write no results'
complete -c jstage -n "__fish_jstage_using_subcommand project" -l partial -d 'Write the results of split as they come, even if the message then fails'
complete -c jstage -n "__fish_jstage_using_subcommand project" -s i -l in-place -d 'Write each file\'s results back to it, changing only what the program changed'
complete -c jstage -n "__fish_jstage_using_subcommand project" -l diff -d 'Print what -i would change as a unified diff, change nothing, and exit with 1 if there is a change'
complete -c jstage -n "__fish_jstage_using_subcommand project" -l force -d 'Store a result even if it is a scalar, or only a part of its message'
complete -c jstage -n "__fish_jstage_using_subcommand project" -s e -l exit-status -d 'Fail if there is no result or, outside filter, the last is false or null'
complete -c jstage -n "__fish_jstage_using_subcommand project" -l all -d 'With filter: status 1 unless there are messages and all pass; each that does not is named'
complete -c jstage -n "__fish_jstage_using_subcommand project" -l trace -d 'Show the values after each step of the program'
complete -c jstage -n "__fish_jstage_using_subcommand project" -l stats -d 'Show counts per stage, and throughput'
complete -c jstage -n "__fish_jstage_using_subcommand project" -l redact -d 'Keep all data out of diagnostics: types and paths only'
complete -c jstage -n "__fish_jstage_using_subcommand project" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c jstage -n "__fish_jstage_using_subcommand run" -l stage -d 'Only this stage, task or codec; may be repeated for the stages of a pipeline' -r
complete -c jstage -n "__fish_jstage_using_subcommand run" -l skip -d 'Pass messages through this stage unchanged; may be repeated' -r
complete -c jstage -n "__fish_jstage_using_subcommand run" -l until -d 'Stop after this stage, and write what it gives' -r
complete -c jstage -n "__fish_jstage_using_subcommand run" -l target -d 'Behave and refuse as this system does' -r -f -a "azure\t''
conductor\t''
nervix\t''
kpow\t''
jaq\t''"
complete -c jstage -n "__fish_jstage_using_subcommand run" -l schema -d 'Every result must fit this JSON Schema, or Nervix schema (.nspl)' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand run" -s L -l library-path -d 'Look for modules in this folder; may be repeated' -r -f -a "(__fish_complete_directories)"
complete -c jstage -n "__fish_jstage_using_subcommand run" -l arg -d 'Set $NAME to a string' -r
complete -c jstage -n "__fish_jstage_using_subcommand run" -l argjson -d 'Set $NAME to a JSON value' -r
complete -c jstage -n "__fish_jstage_using_subcommand run" -l slurpfile -d 'Set $NAME to an array of the values in a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand run" -l rawfile -d 'Set $NAME to the text of a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand run" -l dataset -d 'The records of a dataset, for Azure\'s enrich stages; may be repeated' -r
complete -c jstage -n "__fish_jstage_using_subcommand run" -l from -d 'The input format [default: by file extension, else json]' -r -f -a "json\t''
jsonc\t''
yaml\t''
toml\t''
xml\t''
csv\t''
tsv\t''
cbor\t''
msgpack\t''
protobuf\t''
rejects\t''"
complete -c jstage -n "__fish_jstage_using_subcommand run" -l malformed -d 'What to do with lines that cannot be parsed, as in a log that mixes JSON and text [default: fail]' -r -f -a "fail\t''
skip\t''
pass\t''"
complete -c jstage -n "__fish_jstage_using_subcommand run" -l max-message-size -d 'The size of one message, such as 4096, 64KB or 1GiB [default: 1GB]' -r
complete -c jstage -n "__fish_jstage_using_subcommand run" -l threads -d 'The number of threads that work on the input [default: all cores]' -r
complete -c jstage -n "__fish_jstage_using_subcommand run" -l encoding -d 'The encoding of text that has no byte order mark, such as windows-1252 [default: utf-8]' -r
complete -c jstage -n "__fish_jstage_using_subcommand run" -l delimiter -d 'The separator of CSV: one character, or `tab` [default: the one in the header; a comma in output]' -r
complete -c jstage -n "__fish_jstage_using_subcommand run" -l skip-lines -d 'Pass over this many lines at the start of each CSV file' -r
complete -c jstage -n "__fish_jstage_using_subcommand run" -l text -d 'Read these columns of CSV as text, even where they look like numbers' -r
complete -c jstage -n "__fish_jstage_using_subcommand run" -l columns -d 'Write these columns of CSV or of a table [default: those of all results]' -r
complete -c jstage -n "__fish_jstage_using_subcommand run" -l xml -d 'The shape of XML: {t, a, c} for each element, or its name as a key [default: tree]' -r -f -a "tree\t''
names\t''"
complete -c jstage -n "__fish_jstage_using_subcommand run" -l proto -d 'A .proto file that defines the messages of Protobuf; may be repeated' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand run" -l proto-path -d 'Look for the imports of .proto files in this folder first; may be repeated' -r -f -a "(__fish_complete_directories)"
complete -c jstage -n "__fish_jstage_using_subcommand run" -l message -d 'The type of the messages of Protobuf [default: the only one]' -r
complete -c jstage -n "__fish_jstage_using_subcommand run" -l batch -d 'Make each N messages one array' -r
complete -c jstage -n "__fish_jstage_using_subcommand run" -l to -d 'The output format [default: json]' -r -f -a "json\t''
jsonc\t''
yaml\t''
toml\t''
xml\t''
csv\t''
tsv\t''
cbor\t''
msgpack\t''
protobuf\t''
table\t''"
complete -c jstage -n "__fish_jstage_using_subcommand run" -l indent -d 'Indent JSON by N spaces, up to 7' -r
complete -c jstage -n "__fish_jstage_using_subcommand run" -s m -l max-count -d 'Stop after N results' -r
complete -c jstage -n "__fish_jstage_using_subcommand run" -l anchors -d 'When an anchored YAML value is edited, whether its aliases follow it or keep the old value' -r -f -a "follow\t''
detach\t''"
complete -c jstage -n "__fish_jstage_using_subcommand run" -l on-error -d 'What to do after a failed message [default: continue, but stop with -s or inputs]' -r -f -a "continue\t''
stop\t''"
complete -c jstage -n "__fish_jstage_using_subcommand run" -l rejects -d 'Append each failed message to this file, for --from rejects' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand run" -l color -d 'When to use colour; auto means on a terminal, unless NO_COLOR is set' -r -f -a "auto\t''
always\t''
never\t''"
complete -c jstage -n "__fish_jstage_using_subcommand run" -l memory -d 'What sorts and groups may hold before they spill to temporary files [default: a quarter of the memory]' -r
complete -c jstage -n "__fish_jstage_using_subcommand run" -l timeout -d 'The time that one message may take [default: none]' -r
complete -c jstage -n "__fish_jstage_using_subcommand run" -l max-outputs -d 'The results that one message may give [default: 100000000]' -r
complete -c jstage -n "__fish_jstage_using_subcommand run" -l emit -d 'Run a Nervix codec ON EMITTING instead of ON INGESTION'
complete -c jstage -n "__fish_jstage_using_subcommand run" -l args -d 'Take the remaining arguments as strings in $ARGS.positional, not as files'
complete -c jstage -n "__fish_jstage_using_subcommand run" -l jsonargs -d 'The same, as JSON values'
complete -c jstage -n "__fish_jstage_using_subcommand run" -s R -l raw-input -d 'Read each line of text as a string'
complete -c jstage -n "__fish_jstage_using_subcommand run" -l no-header -d 'CSV has no header, so rows are arrays; with other input, write no header'
complete -c jstage -n "__fish_jstage_using_subcommand run" -l no-infer -d 'Read every cell of CSV as text'
complete -c jstage -n "__fish_jstage_using_subcommand run" -l decimal-comma -d 'Read 1,5 in CSV as a number'
complete -c jstage -n "__fish_jstage_using_subcommand run" -l no-formula-guard -d 'Write text that a spreadsheet would run as it is, without a leading \''
complete -c jstage -n "__fish_jstage_using_subcommand run" -l delimited -d 'Each message of Protobuf follows its length, as a varint'
complete -c jstage -n "__fish_jstage_using_subcommand run" -s n -l null-input -d 'Run once, on null; the program reads messages with input and inputs'
complete -c jstage -n "__fish_jstage_using_subcommand run" -s s -l slurp -d 'Make all messages one array'
complete -c jstage -n "__fish_jstage_using_subcommand run" -l stream -d 'Read JSON as events, [PATH, LEAF] and [PATH], in little memory'
complete -c jstage -n "__fish_jstage_using_subcommand run" -l stream-errors -d 'Like --stream, and a fault is an event too: [CAUSE, PATH]'
complete -c jstage -n "__fish_jstage_using_subcommand run" -l seq -d 'Read and write JSON text sequences (RFC 7464)'
complete -c jstage -n "__fish_jstage_using_subcommand run" -l pretty -d 'Indent JSON, which is the default with no mode'
complete -c jstage -n "__fish_jstage_using_subcommand run" -s c -l compact-output -d 'One line per result, which is the default in a mode'
complete -c jstage -n "__fish_jstage_using_subcommand run" -l tab -d 'Indent JSON by tabs'
complete -c jstage -n "__fish_jstage_using_subcommand run" -s r -l raw-output -d 'Write string results as text, without quotes'
complete -c jstage -n "__fish_jstage_using_subcommand run" -s j -l join-output -d 'Like -r, with nothing between results'
complete -c jstage -n "__fish_jstage_using_subcommand run" -l raw-output0 -d 'Like -r, with NUL after each result'
complete -c jstage -n "__fish_jstage_using_subcommand run" -s S -l sort-keys -d 'Sort the keys of objects'
complete -c jstage -n "__fish_jstage_using_subcommand run" -s a -l ascii-output -d 'Write an escape for each character outside ASCII'
complete -c jstage -n "__fish_jstage_using_subcommand run" -s C -l color-output -d 'Colour JSON, even in a pipe'
complete -c jstage -n "__fish_jstage_using_subcommand run" -s M -l monochrome-output -d 'Do not colour JSON'
complete -c jstage -n "__fish_jstage_using_subcommand run" -l unbuffered -d 'Write each result at once'
complete -c jstage -n "__fish_jstage_using_subcommand run" -s b -l binary -d 'As in jq; line ends are never translated anyway'
complete -c jstage -n "__fish_jstage_using_subcommand run" -s q -l quiet -d 'Write no results'
complete -c jstage -n "__fish_jstage_using_subcommand run" -l partial -d 'Write the results of split as they come, even if the message then fails'
complete -c jstage -n "__fish_jstage_using_subcommand run" -s i -l in-place -d 'Write each file\'s results back to it, changing only what the program changed'
complete -c jstage -n "__fish_jstage_using_subcommand run" -l diff -d 'Print what -i would change as a unified diff, change nothing, and exit with 1 if there is a change'
complete -c jstage -n "__fish_jstage_using_subcommand run" -l force -d 'Store a result even if it is a scalar, or only a part of its message'
complete -c jstage -n "__fish_jstage_using_subcommand run" -s e -l exit-status -d 'Fail if there is no result or, outside filter, the last is false or null'
complete -c jstage -n "__fish_jstage_using_subcommand run" -l all -d 'With filter: status 1 unless there are messages and all pass; each that does not is named'
complete -c jstage -n "__fish_jstage_using_subcommand run" -l trace -d 'Show the values after each step of the program'
complete -c jstage -n "__fish_jstage_using_subcommand run" -l stats -d 'Show counts per stage, and throughput'
complete -c jstage -n "__fish_jstage_using_subcommand run" -l redact -d 'Keep all data out of diagnostics: types and paths only'
complete -c jstage -n "__fish_jstage_using_subcommand run" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c jstage -n "__fish_jstage_using_subcommand check" -l mode -d 'Check a program for this mode instead of definition files' -r -f -a "filter\t''
transform\t''
split\t''
project\t''"
complete -c jstage -n "__fish_jstage_using_subcommand check" -l proto -d 'A .proto file that defines the messages of Nervix\'s Protobuf codecs; may be repeated' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand check" -l stage -d 'Only this stage, task or codec; may be repeated for the stages of a pipeline' -r
complete -c jstage -n "__fish_jstage_using_subcommand check" -l skip -d 'Pass messages through this stage unchanged; may be repeated' -r
complete -c jstage -n "__fish_jstage_using_subcommand check" -l until -d 'Stop after this stage, and write what it gives' -r
complete -c jstage -n "__fish_jstage_using_subcommand check" -s f -l from-file -d 'Read the program from a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand check" -l at -d 'Show the program only this part of each message, and put its results back there' -r
complete -c jstage -n "__fish_jstage_using_subcommand check" -l into -d 'Put each result here, keeping the rest of the message (not with filter)' -r
complete -c jstage -n "__fish_jstage_using_subcommand check" -l target -d 'Behave and refuse as this system does' -r -f -a "azure\t''
conductor\t''
nervix\t''
kpow\t''
jaq\t''"
complete -c jstage -n "__fish_jstage_using_subcommand check" -l schema -d 'Every result must fit this JSON Schema, or Nervix schema (.nspl)' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand check" -s L -l library-path -d 'Look for modules in this folder; may be repeated' -r -f -a "(__fish_complete_directories)"
complete -c jstage -n "__fish_jstage_using_subcommand check" -l arg -d 'Set $NAME to a string' -r
complete -c jstage -n "__fish_jstage_using_subcommand check" -l argjson -d 'Set $NAME to a JSON value' -r
complete -c jstage -n "__fish_jstage_using_subcommand check" -l slurpfile -d 'Set $NAME to an array of the values in a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand check" -l rawfile -d 'Set $NAME to the text of a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand check" -l dataset -d 'The records of a dataset, for Azure\'s enrich stages; may be repeated' -r
complete -c jstage -n "__fish_jstage_using_subcommand check" -l color -d 'When to use colour; auto means on a terminal, unless NO_COLOR is set' -r -f -a "auto\t''
always\t''
never\t''"
complete -c jstage -n "__fish_jstage_using_subcommand check" -l args -d 'Take the remaining arguments as strings in $ARGS.positional, not as files'
complete -c jstage -n "__fish_jstage_using_subcommand check" -l jsonargs -d 'The same, as JSON values'
complete -c jstage -n "__fish_jstage_using_subcommand check" -l redact -d 'Keep all data out of diagnostics: types and paths only'
complete -c jstage -n "__fish_jstage_using_subcommand check" -s h -l help -d 'Print help'
complete -c jstage -n "__fish_jstage_using_subcommand test" -s k -l keyword -d 'Only the cases whose name holds this text' -r
complete -c jstage -n "__fish_jstage_using_subcommand test" -l junit -d 'Also write a JUnit XML report' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand test" -l color -d 'When to use colour; auto means on a terminal, unless NO_COLOR is set' -r -f -a "auto\t''
always\t''
never\t''"
complete -c jstage -n "__fish_jstage_using_subcommand test" -l update -d 'Rewrite the `expect` of each case whose results differ, in place'
complete -c jstage -n "__fish_jstage_using_subcommand test" -l redact -d 'Keep all data out of diagnostics: types and paths only'
complete -c jstage -n "__fish_jstage_using_subcommand test" -s h -l help -d 'Print help'
complete -c jstage -n "__fish_jstage_using_subcommand describe" -l to -d 'Write {path, present, types, min, max} for each path in this format [default: table]' -r -f -a "json\t''
jsonc\t''
yaml\t''
toml\t''
xml\t''
csv\t''
tsv\t''
cbor\t''
msgpack\t''
protobuf\t''
table\t''"
complete -c jstage -n "__fish_jstage_using_subcommand describe" -l from -d 'The input format [default: by file extension, else json]' -r -f -a "json\t''
jsonc\t''
yaml\t''
toml\t''
xml\t''
csv\t''
tsv\t''
cbor\t''
msgpack\t''
protobuf\t''
rejects\t''"
complete -c jstage -n "__fish_jstage_using_subcommand describe" -l malformed -d 'What to do with lines that cannot be parsed, as in a log that mixes JSON and text [default: fail]' -r -f -a "fail\t''
skip\t''
pass\t''"
complete -c jstage -n "__fish_jstage_using_subcommand describe" -l max-message-size -d 'The size of one message, such as 4096, 64KB or 1GiB [default: 1GB]' -r
complete -c jstage -n "__fish_jstage_using_subcommand describe" -l threads -d 'The number of threads that work on the input [default: all cores]' -r
complete -c jstage -n "__fish_jstage_using_subcommand describe" -l encoding -d 'The encoding of text that has no byte order mark, such as windows-1252 [default: utf-8]' -r
complete -c jstage -n "__fish_jstage_using_subcommand describe" -l delimiter -d 'The separator of CSV: one character, or `tab` [default: the one in the header; a comma in output]' -r
complete -c jstage -n "__fish_jstage_using_subcommand describe" -l skip-lines -d 'Pass over this many lines at the start of each CSV file' -r
complete -c jstage -n "__fish_jstage_using_subcommand describe" -l text -d 'Read these columns of CSV as text, even where they look like numbers' -r
complete -c jstage -n "__fish_jstage_using_subcommand describe" -l columns -d 'Write these columns of CSV or of a table [default: those of all results]' -r
complete -c jstage -n "__fish_jstage_using_subcommand describe" -l xml -d 'The shape of XML: {t, a, c} for each element, or its name as a key [default: tree]' -r -f -a "tree\t''
names\t''"
complete -c jstage -n "__fish_jstage_using_subcommand describe" -l proto -d 'A .proto file that defines the messages of Protobuf; may be repeated' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand describe" -l proto-path -d 'Look for the imports of .proto files in this folder first; may be repeated' -r -f -a "(__fish_complete_directories)"
complete -c jstage -n "__fish_jstage_using_subcommand describe" -l message -d 'The type of the messages of Protobuf [default: the only one]' -r
complete -c jstage -n "__fish_jstage_using_subcommand describe" -l color -d 'When to use colour; auto means on a terminal, unless NO_COLOR is set' -r -f -a "auto\t''
always\t''
never\t''"
complete -c jstage -n "__fish_jstage_using_subcommand describe" -l json-schema -d 'Write a JSON Schema that the input fits'
complete -c jstage -n "__fish_jstage_using_subcommand describe" -l values -d 'Show common values in the table, even if it does not go to a terminal'
complete -c jstage -n "__fish_jstage_using_subcommand describe" -s R -l raw-input -d 'Read each line of text as a string'
complete -c jstage -n "__fish_jstage_using_subcommand describe" -l no-header -d 'CSV has no header, so rows are arrays; with other input, write no header'
complete -c jstage -n "__fish_jstage_using_subcommand describe" -l no-infer -d 'Read every cell of CSV as text'
complete -c jstage -n "__fish_jstage_using_subcommand describe" -l decimal-comma -d 'Read 1,5 in CSV as a number'
complete -c jstage -n "__fish_jstage_using_subcommand describe" -l no-formula-guard -d 'Write text that a spreadsheet would run as it is, without a leading \''
complete -c jstage -n "__fish_jstage_using_subcommand describe" -l delimited -d 'Each message of Protobuf follows its length, as a varint'
complete -c jstage -n "__fish_jstage_using_subcommand describe" -l redact -d 'Keep all data out of diagnostics: types and paths only'
complete -c jstage -n "__fish_jstage_using_subcommand describe" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c jstage -n "__fish_jstage_using_subcommand explore" -l mode -d 'The mode to start in' -r -f -a "filter\t''
transform\t''
split\t''
project\t''"
complete -c jstage -n "__fish_jstage_using_subcommand explore" -l sample -d 'How much of the input to try the program on, measured as JSON' -r
complete -c jstage -n "__fish_jstage_using_subcommand explore" -l color -d 'When to use colour; auto means unless NO_COLOR is set' -r -f -a "auto\t''
always\t''
never\t''"
complete -c jstage -n "__fish_jstage_using_subcommand explore" -l at -d 'Show the program only this part of each message, and put its results back there' -r
complete -c jstage -n "__fish_jstage_using_subcommand explore" -l into -d 'Put each result here, keeping the rest of the message (not with filter)' -r
complete -c jstage -n "__fish_jstage_using_subcommand explore" -l target -d 'Behave and refuse as this system does' -r -f -a "azure\t''
conductor\t''
nervix\t''
kpow\t''
jaq\t''"
complete -c jstage -n "__fish_jstage_using_subcommand explore" -l schema -d 'Every result must fit this JSON Schema, or Nervix schema (.nspl)' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand explore" -s L -l library-path -d 'Look for modules in this folder; may be repeated' -r -f -a "(__fish_complete_directories)"
complete -c jstage -n "__fish_jstage_using_subcommand explore" -l arg -d 'Set $NAME to a string' -r
complete -c jstage -n "__fish_jstage_using_subcommand explore" -l argjson -d 'Set $NAME to a JSON value' -r
complete -c jstage -n "__fish_jstage_using_subcommand explore" -l slurpfile -d 'Set $NAME to an array of the values in a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand explore" -l rawfile -d 'Set $NAME to the text of a file' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand explore" -l dataset -d 'The records of a dataset, for Azure\'s enrich stages; may be repeated' -r
complete -c jstage -n "__fish_jstage_using_subcommand explore" -l from -d 'The input format [default: by file extension, else json]' -r -f -a "json\t''
jsonc\t''
yaml\t''
toml\t''
xml\t''
csv\t''
tsv\t''
cbor\t''
msgpack\t''
protobuf\t''
rejects\t''"
complete -c jstage -n "__fish_jstage_using_subcommand explore" -l malformed -d 'What to do with lines that cannot be parsed, as in a log that mixes JSON and text [default: fail]' -r -f -a "fail\t''
skip\t''
pass\t''"
complete -c jstage -n "__fish_jstage_using_subcommand explore" -l max-message-size -d 'The size of one message, such as 4096, 64KB or 1GiB [default: 1GB]' -r
complete -c jstage -n "__fish_jstage_using_subcommand explore" -l threads -d 'The number of threads that work on the input [default: all cores]' -r
complete -c jstage -n "__fish_jstage_using_subcommand explore" -l encoding -d 'The encoding of text that has no byte order mark, such as windows-1252 [default: utf-8]' -r
complete -c jstage -n "__fish_jstage_using_subcommand explore" -l delimiter -d 'The separator of CSV: one character, or `tab` [default: the one in the header; a comma in output]' -r
complete -c jstage -n "__fish_jstage_using_subcommand explore" -l skip-lines -d 'Pass over this many lines at the start of each CSV file' -r
complete -c jstage -n "__fish_jstage_using_subcommand explore" -l text -d 'Read these columns of CSV as text, even where they look like numbers' -r
complete -c jstage -n "__fish_jstage_using_subcommand explore" -l columns -d 'Write these columns of CSV or of a table [default: those of all results]' -r
complete -c jstage -n "__fish_jstage_using_subcommand explore" -l xml -d 'The shape of XML: {t, a, c} for each element, or its name as a key [default: tree]' -r -f -a "tree\t''
names\t''"
complete -c jstage -n "__fish_jstage_using_subcommand explore" -l proto -d 'A .proto file that defines the messages of Protobuf; may be repeated' -r -F
complete -c jstage -n "__fish_jstage_using_subcommand explore" -l proto-path -d 'Look for the imports of .proto files in this folder first; may be repeated' -r -f -a "(__fish_complete_directories)"
complete -c jstage -n "__fish_jstage_using_subcommand explore" -l message -d 'The type of the messages of Protobuf [default: the only one]' -r
complete -c jstage -n "__fish_jstage_using_subcommand explore" -s s -l slurp -d 'Make all messages one array'
complete -c jstage -n "__fish_jstage_using_subcommand explore" -l args -d 'Take the remaining arguments as strings in $ARGS.positional, not as files'
complete -c jstage -n "__fish_jstage_using_subcommand explore" -l jsonargs -d 'The same, as JSON values'
complete -c jstage -n "__fish_jstage_using_subcommand explore" -s R -l raw-input -d 'Read each line of text as a string'
complete -c jstage -n "__fish_jstage_using_subcommand explore" -l no-header -d 'CSV has no header, so rows are arrays; with other input, write no header'
complete -c jstage -n "__fish_jstage_using_subcommand explore" -l no-infer -d 'Read every cell of CSV as text'
complete -c jstage -n "__fish_jstage_using_subcommand explore" -l decimal-comma -d 'Read 1,5 in CSV as a number'
complete -c jstage -n "__fish_jstage_using_subcommand explore" -l no-formula-guard -d 'Write text that a spreadsheet would run as it is, without a leading \''
complete -c jstage -n "__fish_jstage_using_subcommand explore" -l delimited -d 'Each message of Protobuf follows its length, as a varint'
complete -c jstage -n "__fish_jstage_using_subcommand explore" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c jstage -n "__fish_jstage_using_subcommand completions" -s h -l help -d 'Print help'
complete -c jstage -n "__fish_jstage_using_subcommand man" -s h -l help -d 'Print help'
complete -c jstage -n "__fish_jstage_using_subcommand help; and not __fish_seen_subcommand_from filter transform split project run check test describe explore completions man help" -f -a "filter" -d 'Keep the messages for which PROGRAM gives true, unchanged'
complete -c jstage -n "__fish_jstage_using_subcommand help; and not __fish_seen_subcommand_from filter transform split project run check test describe explore completions man help" -f -a "transform" -d 'Replace each message with the one value that PROGRAM gives'
complete -c jstage -n "__fish_jstage_using_subcommand help; and not __fish_seen_subcommand_from filter transform split project run check test describe explore completions man help" -f -a "split" -d 'Replace each message with all the values that PROGRAM gives, or with none if it fails'
complete -c jstage -n "__fish_jstage_using_subcommand help; and not __fish_seen_subcommand_from filter transform split project run check test describe explore completions man help" -f -a "project" -d 'Cut each message down to a list of paths, keeping their nesting'
complete -c jstage -n "__fish_jstage_using_subcommand help; and not __fish_seen_subcommand_from filter transform split project run check test describe explore completions man help" -f -a "run" -d 'Run the stages of a pipeline file, or of an Azure, Conductor or Nervix definition'
complete -c jstage -n "__fish_jstage_using_subcommand help; and not __fish_seen_subcommand_from filter transform split project run check test describe explore completions man help" -f -a "check" -d 'Compile every program in some definitions, or one program, without reading messages'
complete -c jstage -n "__fish_jstage_using_subcommand help; and not __fish_seen_subcommand_from filter transform split project run check test describe explore completions man help" -f -a "test" -d 'Run suites of test cases'
complete -c jstage -n "__fish_jstage_using_subcommand help; and not __fish_seen_subcommand_from filter transform split project run check test describe explore completions man help" -f -a "describe" -d 'Show the paths in some data, with their types and values'
complete -c jstage -n "__fish_jstage_using_subcommand help; and not __fish_seen_subcommand_from filter transform split project run check test describe explore completions man help" -f -a "explore" -d 'Write a program while watching its results, and print the finished command'
complete -c jstage -n "__fish_jstage_using_subcommand help; and not __fish_seen_subcommand_from filter transform split project run check test describe explore completions man help" -f -a "completions" -d 'Print a completion script for a shell'
complete -c jstage -n "__fish_jstage_using_subcommand help; and not __fish_seen_subcommand_from filter transform split project run check test describe explore completions man help" -f -a "man" -d 'Print the man page'
complete -c jstage -n "__fish_jstage_using_subcommand help; and not __fish_seen_subcommand_from filter transform split project run check test describe explore completions man help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
