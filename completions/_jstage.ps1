
using namespace System.Management.Automation
using namespace System.Management.Automation.Language

Register-ArgumentCompleter -Native -CommandName 'jstage' -ScriptBlock {
    param($wordToComplete, $commandAst, $cursorPosition)

    $commandElements = $commandAst.CommandElements
    $command = @(
        'jstage'
        for ($i = 1; $i -lt $commandElements.Count; $i++) {
            $element = $commandElements[$i]
            if ($element -isnot [StringConstantExpressionAst] -or
                $element.StringConstantType -ne [StringConstantType]::BareWord -or
                $element.Value.StartsWith('-') -or
                $element.Value -eq $wordToComplete) {
                break
        }
        $element.Value
    }) -join ';'

    $completions = @(switch ($command) {
        'jstage' {
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help (see more with ''--help'')')
            [CompletionResult]::new('-V', '-V ', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('--version', '--version', [CompletionResultType]::ParameterName, 'Print version')
            [CompletionResult]::new('filter', 'filter', [CompletionResultType]::ParameterValue, 'Keep the messages for which PROGRAM gives true, unchanged')
            [CompletionResult]::new('transform', 'transform', [CompletionResultType]::ParameterValue, 'Replace each message with the one value that PROGRAM gives')
            [CompletionResult]::new('split', 'split', [CompletionResultType]::ParameterValue, 'Replace each message with all the values that PROGRAM gives, or with none if it fails')
            [CompletionResult]::new('project', 'project', [CompletionResultType]::ParameterValue, 'Cut each message down to a list of paths, keeping their nesting')
            [CompletionResult]::new('run', 'run', [CompletionResultType]::ParameterValue, 'Run the stages of a pipeline file, or of an Azure, Conductor or Nervix definition')
            [CompletionResult]::new('check', 'check', [CompletionResultType]::ParameterValue, 'Compile every program in some definitions, or one program, without reading messages')
            [CompletionResult]::new('test', 'test', [CompletionResultType]::ParameterValue, 'Run suites of test cases')
            [CompletionResult]::new('completions', 'completions', [CompletionResultType]::ParameterValue, 'Print a completion script for a shell')
            [CompletionResult]::new('man', 'man', [CompletionResultType]::ParameterValue, 'Print the man page')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'jstage;filter' {
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Read the program from a file')
            [CompletionResult]::new('--from-file', '--from-file', [CompletionResultType]::ParameterName, 'Read the program from a file')
            [CompletionResult]::new('--at', '--at', [CompletionResultType]::ParameterName, 'Show the program only this part of each message, and put its results back there')
            [CompletionResult]::new('--into', '--into', [CompletionResultType]::ParameterName, 'Put each result here, keeping the rest of the message (not with filter)')
            [CompletionResult]::new('--target', '--target', [CompletionResultType]::ParameterName, 'Behave and refuse as this system does')
            [CompletionResult]::new('--schema', '--schema', [CompletionResultType]::ParameterName, 'Every result must fit this JSON Schema, or Nervix schema (.nspl)')
            [CompletionResult]::new('-L', '-L ', [CompletionResultType]::ParameterName, 'Look for modules in this folder; may be repeated')
            [CompletionResult]::new('--library-path', '--library-path', [CompletionResultType]::ParameterName, 'Look for modules in this folder; may be repeated')
            [CompletionResult]::new('--arg', '--arg', [CompletionResultType]::ParameterName, 'Set $NAME to a string')
            [CompletionResult]::new('--argjson', '--argjson', [CompletionResultType]::ParameterName, 'Set $NAME to a JSON value')
            [CompletionResult]::new('--slurpfile', '--slurpfile', [CompletionResultType]::ParameterName, 'Set $NAME to an array of the values in a file')
            [CompletionResult]::new('--rawfile', '--rawfile', [CompletionResultType]::ParameterName, 'Set $NAME to the text of a file')
            [CompletionResult]::new('--from', '--from', [CompletionResultType]::ParameterName, 'The input format [default: by file extension, else json]')
            [CompletionResult]::new('--batch', '--batch', [CompletionResultType]::ParameterName, 'Make each N messages one array')
            [CompletionResult]::new('--to', '--to', [CompletionResultType]::ParameterName, 'The output format [default: json]')
            [CompletionResult]::new('-m', '-m', [CompletionResultType]::ParameterName, 'Stop after N results')
            [CompletionResult]::new('--max-count', '--max-count', [CompletionResultType]::ParameterName, 'Stop after N results')
            [CompletionResult]::new('--on-error', '--on-error', [CompletionResultType]::ParameterName, 'What to do after a failed message [default: continue, but stop with -s or inputs]')
            [CompletionResult]::new('--rejects', '--rejects', [CompletionResultType]::ParameterName, 'Append each failed message to this file, for --from rejects')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour; auto means on a terminal, unless NO_COLOR is set')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'The number of worker threads [default: all cores]')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'The time that one message may take [default: none]')
            [CompletionResult]::new('--max-outputs', '--max-outputs', [CompletionResultType]::ParameterName, 'The results that one message may give [default: 100000000]')
            [CompletionResult]::new('--max-message-size', '--max-message-size', [CompletionResultType]::ParameterName, 'The size of one message, such as 4096, 64KB or 1GiB [default: 1GB]')
            [CompletionResult]::new('--args', '--args', [CompletionResultType]::ParameterName, 'Take the remaining arguments as strings in $ARGS.positional, not as files')
            [CompletionResult]::new('--jsonargs', '--jsonargs', [CompletionResultType]::ParameterName, 'The same, as JSON values')
            [CompletionResult]::new('-R', '-R ', [CompletionResultType]::ParameterName, 'Read each line of text as a string')
            [CompletionResult]::new('--raw-input', '--raw-input', [CompletionResultType]::ParameterName, 'Read each line of text as a string')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'Run once, on null; the program reads messages with input and inputs')
            [CompletionResult]::new('--null-input', '--null-input', [CompletionResultType]::ParameterName, 'Run once, on null; the program reads messages with input and inputs')
            [CompletionResult]::new('-s', '-s', [CompletionResultType]::ParameterName, 'Make all messages one array')
            [CompletionResult]::new('--slurp', '--slurp', [CompletionResultType]::ParameterName, 'Make all messages one array')
            [CompletionResult]::new('--pretty', '--pretty', [CompletionResultType]::ParameterName, 'Indent JSON')
            [CompletionResult]::new('-c', '-c', [CompletionResultType]::ParameterName, 'One line per result, which is the default')
            [CompletionResult]::new('--compact-output', '--compact-output', [CompletionResultType]::ParameterName, 'One line per result, which is the default')
            [CompletionResult]::new('-r', '-r', [CompletionResultType]::ParameterName, 'Write string results as text, without quotes')
            [CompletionResult]::new('--raw-output', '--raw-output', [CompletionResultType]::ParameterName, 'Write string results as text, without quotes')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Like -r, with nothing between results')
            [CompletionResult]::new('--join-output', '--join-output', [CompletionResultType]::ParameterName, 'Like -r, with nothing between results')
            [CompletionResult]::new('--raw-output0', '--raw-output0', [CompletionResultType]::ParameterName, 'Like -r, with NUL after each result')
            [CompletionResult]::new('-S', '-S ', [CompletionResultType]::ParameterName, 'Sort the keys of objects')
            [CompletionResult]::new('--sort-keys', '--sort-keys', [CompletionResultType]::ParameterName, 'Sort the keys of objects')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Write no results')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Write no results')
            [CompletionResult]::new('--partial', '--partial', [CompletionResultType]::ParameterName, 'Write the results of split as they come, even if the message then fails')
            [CompletionResult]::new('-e', '-e', [CompletionResultType]::ParameterName, 'Status 1 if nothing was written or, outside filter, the last result is false or null')
            [CompletionResult]::new('--exit-status', '--exit-status', [CompletionResultType]::ParameterName, 'Status 1 if nothing was written or, outside filter, the last result is false or null')
            [CompletionResult]::new('--all', '--all', [CompletionResultType]::ParameterName, 'With filter: status 1 unless there are messages and all pass; each that does not is named')
            [CompletionResult]::new('--trace', '--trace', [CompletionResultType]::ParameterName, 'Show the values after each step of the program')
            [CompletionResult]::new('--stats', '--stats', [CompletionResultType]::ParameterName, 'Show counts per stage, and throughput')
            [CompletionResult]::new('--redact', '--redact', [CompletionResultType]::ParameterName, 'Keep all data out of diagnostics: types and paths only')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'jstage;transform' {
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Read the program from a file')
            [CompletionResult]::new('--from-file', '--from-file', [CompletionResultType]::ParameterName, 'Read the program from a file')
            [CompletionResult]::new('--at', '--at', [CompletionResultType]::ParameterName, 'Show the program only this part of each message, and put its results back there')
            [CompletionResult]::new('--into', '--into', [CompletionResultType]::ParameterName, 'Put each result here, keeping the rest of the message (not with filter)')
            [CompletionResult]::new('--target', '--target', [CompletionResultType]::ParameterName, 'Behave and refuse as this system does')
            [CompletionResult]::new('--schema', '--schema', [CompletionResultType]::ParameterName, 'Every result must fit this JSON Schema, or Nervix schema (.nspl)')
            [CompletionResult]::new('-L', '-L ', [CompletionResultType]::ParameterName, 'Look for modules in this folder; may be repeated')
            [CompletionResult]::new('--library-path', '--library-path', [CompletionResultType]::ParameterName, 'Look for modules in this folder; may be repeated')
            [CompletionResult]::new('--arg', '--arg', [CompletionResultType]::ParameterName, 'Set $NAME to a string')
            [CompletionResult]::new('--argjson', '--argjson', [CompletionResultType]::ParameterName, 'Set $NAME to a JSON value')
            [CompletionResult]::new('--slurpfile', '--slurpfile', [CompletionResultType]::ParameterName, 'Set $NAME to an array of the values in a file')
            [CompletionResult]::new('--rawfile', '--rawfile', [CompletionResultType]::ParameterName, 'Set $NAME to the text of a file')
            [CompletionResult]::new('--from', '--from', [CompletionResultType]::ParameterName, 'The input format [default: by file extension, else json]')
            [CompletionResult]::new('--batch', '--batch', [CompletionResultType]::ParameterName, 'Make each N messages one array')
            [CompletionResult]::new('--to', '--to', [CompletionResultType]::ParameterName, 'The output format [default: json]')
            [CompletionResult]::new('-m', '-m', [CompletionResultType]::ParameterName, 'Stop after N results')
            [CompletionResult]::new('--max-count', '--max-count', [CompletionResultType]::ParameterName, 'Stop after N results')
            [CompletionResult]::new('--on-error', '--on-error', [CompletionResultType]::ParameterName, 'What to do after a failed message [default: continue, but stop with -s or inputs]')
            [CompletionResult]::new('--rejects', '--rejects', [CompletionResultType]::ParameterName, 'Append each failed message to this file, for --from rejects')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour; auto means on a terminal, unless NO_COLOR is set')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'The number of worker threads [default: all cores]')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'The time that one message may take [default: none]')
            [CompletionResult]::new('--max-outputs', '--max-outputs', [CompletionResultType]::ParameterName, 'The results that one message may give [default: 100000000]')
            [CompletionResult]::new('--max-message-size', '--max-message-size', [CompletionResultType]::ParameterName, 'The size of one message, such as 4096, 64KB or 1GiB [default: 1GB]')
            [CompletionResult]::new('--args', '--args', [CompletionResultType]::ParameterName, 'Take the remaining arguments as strings in $ARGS.positional, not as files')
            [CompletionResult]::new('--jsonargs', '--jsonargs', [CompletionResultType]::ParameterName, 'The same, as JSON values')
            [CompletionResult]::new('-R', '-R ', [CompletionResultType]::ParameterName, 'Read each line of text as a string')
            [CompletionResult]::new('--raw-input', '--raw-input', [CompletionResultType]::ParameterName, 'Read each line of text as a string')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'Run once, on null; the program reads messages with input and inputs')
            [CompletionResult]::new('--null-input', '--null-input', [CompletionResultType]::ParameterName, 'Run once, on null; the program reads messages with input and inputs')
            [CompletionResult]::new('-s', '-s', [CompletionResultType]::ParameterName, 'Make all messages one array')
            [CompletionResult]::new('--slurp', '--slurp', [CompletionResultType]::ParameterName, 'Make all messages one array')
            [CompletionResult]::new('--pretty', '--pretty', [CompletionResultType]::ParameterName, 'Indent JSON')
            [CompletionResult]::new('-c', '-c', [CompletionResultType]::ParameterName, 'One line per result, which is the default')
            [CompletionResult]::new('--compact-output', '--compact-output', [CompletionResultType]::ParameterName, 'One line per result, which is the default')
            [CompletionResult]::new('-r', '-r', [CompletionResultType]::ParameterName, 'Write string results as text, without quotes')
            [CompletionResult]::new('--raw-output', '--raw-output', [CompletionResultType]::ParameterName, 'Write string results as text, without quotes')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Like -r, with nothing between results')
            [CompletionResult]::new('--join-output', '--join-output', [CompletionResultType]::ParameterName, 'Like -r, with nothing between results')
            [CompletionResult]::new('--raw-output0', '--raw-output0', [CompletionResultType]::ParameterName, 'Like -r, with NUL after each result')
            [CompletionResult]::new('-S', '-S ', [CompletionResultType]::ParameterName, 'Sort the keys of objects')
            [CompletionResult]::new('--sort-keys', '--sort-keys', [CompletionResultType]::ParameterName, 'Sort the keys of objects')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Write no results')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Write no results')
            [CompletionResult]::new('--partial', '--partial', [CompletionResultType]::ParameterName, 'Write the results of split as they come, even if the message then fails')
            [CompletionResult]::new('-e', '-e', [CompletionResultType]::ParameterName, 'Status 1 if nothing was written or, outside filter, the last result is false or null')
            [CompletionResult]::new('--exit-status', '--exit-status', [CompletionResultType]::ParameterName, 'Status 1 if nothing was written or, outside filter, the last result is false or null')
            [CompletionResult]::new('--all', '--all', [CompletionResultType]::ParameterName, 'With filter: status 1 unless there are messages and all pass; each that does not is named')
            [CompletionResult]::new('--trace', '--trace', [CompletionResultType]::ParameterName, 'Show the values after each step of the program')
            [CompletionResult]::new('--stats', '--stats', [CompletionResultType]::ParameterName, 'Show counts per stage, and throughput')
            [CompletionResult]::new('--redact', '--redact', [CompletionResultType]::ParameterName, 'Keep all data out of diagnostics: types and paths only')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'jstage;split' {
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Read the program from a file')
            [CompletionResult]::new('--from-file', '--from-file', [CompletionResultType]::ParameterName, 'Read the program from a file')
            [CompletionResult]::new('--at', '--at', [CompletionResultType]::ParameterName, 'Show the program only this part of each message, and put its results back there')
            [CompletionResult]::new('--into', '--into', [CompletionResultType]::ParameterName, 'Put each result here, keeping the rest of the message (not with filter)')
            [CompletionResult]::new('--target', '--target', [CompletionResultType]::ParameterName, 'Behave and refuse as this system does')
            [CompletionResult]::new('--schema', '--schema', [CompletionResultType]::ParameterName, 'Every result must fit this JSON Schema, or Nervix schema (.nspl)')
            [CompletionResult]::new('-L', '-L ', [CompletionResultType]::ParameterName, 'Look for modules in this folder; may be repeated')
            [CompletionResult]::new('--library-path', '--library-path', [CompletionResultType]::ParameterName, 'Look for modules in this folder; may be repeated')
            [CompletionResult]::new('--arg', '--arg', [CompletionResultType]::ParameterName, 'Set $NAME to a string')
            [CompletionResult]::new('--argjson', '--argjson', [CompletionResultType]::ParameterName, 'Set $NAME to a JSON value')
            [CompletionResult]::new('--slurpfile', '--slurpfile', [CompletionResultType]::ParameterName, 'Set $NAME to an array of the values in a file')
            [CompletionResult]::new('--rawfile', '--rawfile', [CompletionResultType]::ParameterName, 'Set $NAME to the text of a file')
            [CompletionResult]::new('--from', '--from', [CompletionResultType]::ParameterName, 'The input format [default: by file extension, else json]')
            [CompletionResult]::new('--batch', '--batch', [CompletionResultType]::ParameterName, 'Make each N messages one array')
            [CompletionResult]::new('--to', '--to', [CompletionResultType]::ParameterName, 'The output format [default: json]')
            [CompletionResult]::new('-m', '-m', [CompletionResultType]::ParameterName, 'Stop after N results')
            [CompletionResult]::new('--max-count', '--max-count', [CompletionResultType]::ParameterName, 'Stop after N results')
            [CompletionResult]::new('--on-error', '--on-error', [CompletionResultType]::ParameterName, 'What to do after a failed message [default: continue, but stop with -s or inputs]')
            [CompletionResult]::new('--rejects', '--rejects', [CompletionResultType]::ParameterName, 'Append each failed message to this file, for --from rejects')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour; auto means on a terminal, unless NO_COLOR is set')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'The number of worker threads [default: all cores]')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'The time that one message may take [default: none]')
            [CompletionResult]::new('--max-outputs', '--max-outputs', [CompletionResultType]::ParameterName, 'The results that one message may give [default: 100000000]')
            [CompletionResult]::new('--max-message-size', '--max-message-size', [CompletionResultType]::ParameterName, 'The size of one message, such as 4096, 64KB or 1GiB [default: 1GB]')
            [CompletionResult]::new('--args', '--args', [CompletionResultType]::ParameterName, 'Take the remaining arguments as strings in $ARGS.positional, not as files')
            [CompletionResult]::new('--jsonargs', '--jsonargs', [CompletionResultType]::ParameterName, 'The same, as JSON values')
            [CompletionResult]::new('-R', '-R ', [CompletionResultType]::ParameterName, 'Read each line of text as a string')
            [CompletionResult]::new('--raw-input', '--raw-input', [CompletionResultType]::ParameterName, 'Read each line of text as a string')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'Run once, on null; the program reads messages with input and inputs')
            [CompletionResult]::new('--null-input', '--null-input', [CompletionResultType]::ParameterName, 'Run once, on null; the program reads messages with input and inputs')
            [CompletionResult]::new('-s', '-s', [CompletionResultType]::ParameterName, 'Make all messages one array')
            [CompletionResult]::new('--slurp', '--slurp', [CompletionResultType]::ParameterName, 'Make all messages one array')
            [CompletionResult]::new('--pretty', '--pretty', [CompletionResultType]::ParameterName, 'Indent JSON')
            [CompletionResult]::new('-c', '-c', [CompletionResultType]::ParameterName, 'One line per result, which is the default')
            [CompletionResult]::new('--compact-output', '--compact-output', [CompletionResultType]::ParameterName, 'One line per result, which is the default')
            [CompletionResult]::new('-r', '-r', [CompletionResultType]::ParameterName, 'Write string results as text, without quotes')
            [CompletionResult]::new('--raw-output', '--raw-output', [CompletionResultType]::ParameterName, 'Write string results as text, without quotes')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Like -r, with nothing between results')
            [CompletionResult]::new('--join-output', '--join-output', [CompletionResultType]::ParameterName, 'Like -r, with nothing between results')
            [CompletionResult]::new('--raw-output0', '--raw-output0', [CompletionResultType]::ParameterName, 'Like -r, with NUL after each result')
            [CompletionResult]::new('-S', '-S ', [CompletionResultType]::ParameterName, 'Sort the keys of objects')
            [CompletionResult]::new('--sort-keys', '--sort-keys', [CompletionResultType]::ParameterName, 'Sort the keys of objects')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Write no results')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Write no results')
            [CompletionResult]::new('--partial', '--partial', [CompletionResultType]::ParameterName, 'Write the results of split as they come, even if the message then fails')
            [CompletionResult]::new('-e', '-e', [CompletionResultType]::ParameterName, 'Status 1 if nothing was written or, outside filter, the last result is false or null')
            [CompletionResult]::new('--exit-status', '--exit-status', [CompletionResultType]::ParameterName, 'Status 1 if nothing was written or, outside filter, the last result is false or null')
            [CompletionResult]::new('--all', '--all', [CompletionResultType]::ParameterName, 'With filter: status 1 unless there are messages and all pass; each that does not is named')
            [CompletionResult]::new('--trace', '--trace', [CompletionResultType]::ParameterName, 'Show the values after each step of the program')
            [CompletionResult]::new('--stats', '--stats', [CompletionResultType]::ParameterName, 'Show counts per stage, and throughput')
            [CompletionResult]::new('--redact', '--redact', [CompletionResultType]::ParameterName, 'Keep all data out of diagnostics: types and paths only')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'jstage;project' {
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Read the program from a file')
            [CompletionResult]::new('--from-file', '--from-file', [CompletionResultType]::ParameterName, 'Read the program from a file')
            [CompletionResult]::new('--at', '--at', [CompletionResultType]::ParameterName, 'Show the program only this part of each message, and put its results back there')
            [CompletionResult]::new('--into', '--into', [CompletionResultType]::ParameterName, 'Put each result here, keeping the rest of the message (not with filter)')
            [CompletionResult]::new('--target', '--target', [CompletionResultType]::ParameterName, 'Behave and refuse as this system does')
            [CompletionResult]::new('--schema', '--schema', [CompletionResultType]::ParameterName, 'Every result must fit this JSON Schema, or Nervix schema (.nspl)')
            [CompletionResult]::new('-L', '-L ', [CompletionResultType]::ParameterName, 'Look for modules in this folder; may be repeated')
            [CompletionResult]::new('--library-path', '--library-path', [CompletionResultType]::ParameterName, 'Look for modules in this folder; may be repeated')
            [CompletionResult]::new('--arg', '--arg', [CompletionResultType]::ParameterName, 'Set $NAME to a string')
            [CompletionResult]::new('--argjson', '--argjson', [CompletionResultType]::ParameterName, 'Set $NAME to a JSON value')
            [CompletionResult]::new('--slurpfile', '--slurpfile', [CompletionResultType]::ParameterName, 'Set $NAME to an array of the values in a file')
            [CompletionResult]::new('--rawfile', '--rawfile', [CompletionResultType]::ParameterName, 'Set $NAME to the text of a file')
            [CompletionResult]::new('--from', '--from', [CompletionResultType]::ParameterName, 'The input format [default: by file extension, else json]')
            [CompletionResult]::new('--batch', '--batch', [CompletionResultType]::ParameterName, 'Make each N messages one array')
            [CompletionResult]::new('--to', '--to', [CompletionResultType]::ParameterName, 'The output format [default: json]')
            [CompletionResult]::new('-m', '-m', [CompletionResultType]::ParameterName, 'Stop after N results')
            [CompletionResult]::new('--max-count', '--max-count', [CompletionResultType]::ParameterName, 'Stop after N results')
            [CompletionResult]::new('--on-error', '--on-error', [CompletionResultType]::ParameterName, 'What to do after a failed message [default: continue, but stop with -s or inputs]')
            [CompletionResult]::new('--rejects', '--rejects', [CompletionResultType]::ParameterName, 'Append each failed message to this file, for --from rejects')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour; auto means on a terminal, unless NO_COLOR is set')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'The number of worker threads [default: all cores]')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'The time that one message may take [default: none]')
            [CompletionResult]::new('--max-outputs', '--max-outputs', [CompletionResultType]::ParameterName, 'The results that one message may give [default: 100000000]')
            [CompletionResult]::new('--max-message-size', '--max-message-size', [CompletionResultType]::ParameterName, 'The size of one message, such as 4096, 64KB or 1GiB [default: 1GB]')
            [CompletionResult]::new('--args', '--args', [CompletionResultType]::ParameterName, 'Take the remaining arguments as strings in $ARGS.positional, not as files')
            [CompletionResult]::new('--jsonargs', '--jsonargs', [CompletionResultType]::ParameterName, 'The same, as JSON values')
            [CompletionResult]::new('-R', '-R ', [CompletionResultType]::ParameterName, 'Read each line of text as a string')
            [CompletionResult]::new('--raw-input', '--raw-input', [CompletionResultType]::ParameterName, 'Read each line of text as a string')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'Run once, on null; the program reads messages with input and inputs')
            [CompletionResult]::new('--null-input', '--null-input', [CompletionResultType]::ParameterName, 'Run once, on null; the program reads messages with input and inputs')
            [CompletionResult]::new('-s', '-s', [CompletionResultType]::ParameterName, 'Make all messages one array')
            [CompletionResult]::new('--slurp', '--slurp', [CompletionResultType]::ParameterName, 'Make all messages one array')
            [CompletionResult]::new('--pretty', '--pretty', [CompletionResultType]::ParameterName, 'Indent JSON')
            [CompletionResult]::new('-c', '-c', [CompletionResultType]::ParameterName, 'One line per result, which is the default')
            [CompletionResult]::new('--compact-output', '--compact-output', [CompletionResultType]::ParameterName, 'One line per result, which is the default')
            [CompletionResult]::new('-r', '-r', [CompletionResultType]::ParameterName, 'Write string results as text, without quotes')
            [CompletionResult]::new('--raw-output', '--raw-output', [CompletionResultType]::ParameterName, 'Write string results as text, without quotes')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Like -r, with nothing between results')
            [CompletionResult]::new('--join-output', '--join-output', [CompletionResultType]::ParameterName, 'Like -r, with nothing between results')
            [CompletionResult]::new('--raw-output0', '--raw-output0', [CompletionResultType]::ParameterName, 'Like -r, with NUL after each result')
            [CompletionResult]::new('-S', '-S ', [CompletionResultType]::ParameterName, 'Sort the keys of objects')
            [CompletionResult]::new('--sort-keys', '--sort-keys', [CompletionResultType]::ParameterName, 'Sort the keys of objects')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Write no results')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Write no results')
            [CompletionResult]::new('--partial', '--partial', [CompletionResultType]::ParameterName, 'Write the results of split as they come, even if the message then fails')
            [CompletionResult]::new('-e', '-e', [CompletionResultType]::ParameterName, 'Status 1 if nothing was written or, outside filter, the last result is false or null')
            [CompletionResult]::new('--exit-status', '--exit-status', [CompletionResultType]::ParameterName, 'Status 1 if nothing was written or, outside filter, the last result is false or null')
            [CompletionResult]::new('--all', '--all', [CompletionResultType]::ParameterName, 'With filter: status 1 unless there are messages and all pass; each that does not is named')
            [CompletionResult]::new('--trace', '--trace', [CompletionResultType]::ParameterName, 'Show the values after each step of the program')
            [CompletionResult]::new('--stats', '--stats', [CompletionResultType]::ParameterName, 'Show counts per stage, and throughput')
            [CompletionResult]::new('--redact', '--redact', [CompletionResultType]::ParameterName, 'Keep all data out of diagnostics: types and paths only')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'jstage;run' {
            [CompletionResult]::new('--stage', '--stage', [CompletionResultType]::ParameterName, 'Only this stage, task or codec')
            [CompletionResult]::new('--skip', '--skip', [CompletionResultType]::ParameterName, 'Pass messages through this stage unchanged; may be repeated')
            [CompletionResult]::new('--target', '--target', [CompletionResultType]::ParameterName, 'Behave and refuse as this system does')
            [CompletionResult]::new('--schema', '--schema', [CompletionResultType]::ParameterName, 'Every result must fit this JSON Schema, or Nervix schema (.nspl)')
            [CompletionResult]::new('-L', '-L ', [CompletionResultType]::ParameterName, 'Look for modules in this folder; may be repeated')
            [CompletionResult]::new('--library-path', '--library-path', [CompletionResultType]::ParameterName, 'Look for modules in this folder; may be repeated')
            [CompletionResult]::new('--arg', '--arg', [CompletionResultType]::ParameterName, 'Set $NAME to a string')
            [CompletionResult]::new('--argjson', '--argjson', [CompletionResultType]::ParameterName, 'Set $NAME to a JSON value')
            [CompletionResult]::new('--slurpfile', '--slurpfile', [CompletionResultType]::ParameterName, 'Set $NAME to an array of the values in a file')
            [CompletionResult]::new('--rawfile', '--rawfile', [CompletionResultType]::ParameterName, 'Set $NAME to the text of a file')
            [CompletionResult]::new('--from', '--from', [CompletionResultType]::ParameterName, 'The input format [default: by file extension, else json]')
            [CompletionResult]::new('--batch', '--batch', [CompletionResultType]::ParameterName, 'Make each N messages one array')
            [CompletionResult]::new('--to', '--to', [CompletionResultType]::ParameterName, 'The output format [default: json]')
            [CompletionResult]::new('-m', '-m', [CompletionResultType]::ParameterName, 'Stop after N results')
            [CompletionResult]::new('--max-count', '--max-count', [CompletionResultType]::ParameterName, 'Stop after N results')
            [CompletionResult]::new('--on-error', '--on-error', [CompletionResultType]::ParameterName, 'What to do after a failed message [default: continue, but stop with -s or inputs]')
            [CompletionResult]::new('--rejects', '--rejects', [CompletionResultType]::ParameterName, 'Append each failed message to this file, for --from rejects')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour; auto means on a terminal, unless NO_COLOR is set')
            [CompletionResult]::new('--threads', '--threads', [CompletionResultType]::ParameterName, 'The number of worker threads [default: all cores]')
            [CompletionResult]::new('--timeout', '--timeout', [CompletionResultType]::ParameterName, 'The time that one message may take [default: none]')
            [CompletionResult]::new('--max-outputs', '--max-outputs', [CompletionResultType]::ParameterName, 'The results that one message may give [default: 100000000]')
            [CompletionResult]::new('--max-message-size', '--max-message-size', [CompletionResultType]::ParameterName, 'The size of one message, such as 4096, 64KB or 1GiB [default: 1GB]')
            [CompletionResult]::new('--emit', '--emit', [CompletionResultType]::ParameterName, 'Run a Nervix codec ON EMITTING instead of ON INGESTION')
            [CompletionResult]::new('--args', '--args', [CompletionResultType]::ParameterName, 'Take the remaining arguments as strings in $ARGS.positional, not as files')
            [CompletionResult]::new('--jsonargs', '--jsonargs', [CompletionResultType]::ParameterName, 'The same, as JSON values')
            [CompletionResult]::new('-R', '-R ', [CompletionResultType]::ParameterName, 'Read each line of text as a string')
            [CompletionResult]::new('--raw-input', '--raw-input', [CompletionResultType]::ParameterName, 'Read each line of text as a string')
            [CompletionResult]::new('-n', '-n', [CompletionResultType]::ParameterName, 'Run once, on null; the program reads messages with input and inputs')
            [CompletionResult]::new('--null-input', '--null-input', [CompletionResultType]::ParameterName, 'Run once, on null; the program reads messages with input and inputs')
            [CompletionResult]::new('-s', '-s', [CompletionResultType]::ParameterName, 'Make all messages one array')
            [CompletionResult]::new('--slurp', '--slurp', [CompletionResultType]::ParameterName, 'Make all messages one array')
            [CompletionResult]::new('--pretty', '--pretty', [CompletionResultType]::ParameterName, 'Indent JSON')
            [CompletionResult]::new('-c', '-c', [CompletionResultType]::ParameterName, 'One line per result, which is the default')
            [CompletionResult]::new('--compact-output', '--compact-output', [CompletionResultType]::ParameterName, 'One line per result, which is the default')
            [CompletionResult]::new('-r', '-r', [CompletionResultType]::ParameterName, 'Write string results as text, without quotes')
            [CompletionResult]::new('--raw-output', '--raw-output', [CompletionResultType]::ParameterName, 'Write string results as text, without quotes')
            [CompletionResult]::new('-j', '-j', [CompletionResultType]::ParameterName, 'Like -r, with nothing between results')
            [CompletionResult]::new('--join-output', '--join-output', [CompletionResultType]::ParameterName, 'Like -r, with nothing between results')
            [CompletionResult]::new('--raw-output0', '--raw-output0', [CompletionResultType]::ParameterName, 'Like -r, with NUL after each result')
            [CompletionResult]::new('-S', '-S ', [CompletionResultType]::ParameterName, 'Sort the keys of objects')
            [CompletionResult]::new('--sort-keys', '--sort-keys', [CompletionResultType]::ParameterName, 'Sort the keys of objects')
            [CompletionResult]::new('-q', '-q', [CompletionResultType]::ParameterName, 'Write no results')
            [CompletionResult]::new('--quiet', '--quiet', [CompletionResultType]::ParameterName, 'Write no results')
            [CompletionResult]::new('--partial', '--partial', [CompletionResultType]::ParameterName, 'Write the results of split as they come, even if the message then fails')
            [CompletionResult]::new('-e', '-e', [CompletionResultType]::ParameterName, 'Status 1 if nothing was written or, outside filter, the last result is false or null')
            [CompletionResult]::new('--exit-status', '--exit-status', [CompletionResultType]::ParameterName, 'Status 1 if nothing was written or, outside filter, the last result is false or null')
            [CompletionResult]::new('--all', '--all', [CompletionResultType]::ParameterName, 'With filter: status 1 unless there are messages and all pass; each that does not is named')
            [CompletionResult]::new('--trace', '--trace', [CompletionResultType]::ParameterName, 'Show the values after each step of the program')
            [CompletionResult]::new('--stats', '--stats', [CompletionResultType]::ParameterName, 'Show counts per stage, and throughput')
            [CompletionResult]::new('--redact', '--redact', [CompletionResultType]::ParameterName, 'Keep all data out of diagnostics: types and paths only')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'jstage;check' {
            [CompletionResult]::new('--mode', '--mode', [CompletionResultType]::ParameterName, 'Check a program for this mode instead of definition files')
            [CompletionResult]::new('--stage', '--stage', [CompletionResultType]::ParameterName, 'Only this stage, task or codec')
            [CompletionResult]::new('--skip', '--skip', [CompletionResultType]::ParameterName, 'Pass messages through this stage unchanged; may be repeated')
            [CompletionResult]::new('-f', '-f', [CompletionResultType]::ParameterName, 'Read the program from a file')
            [CompletionResult]::new('--from-file', '--from-file', [CompletionResultType]::ParameterName, 'Read the program from a file')
            [CompletionResult]::new('--at', '--at', [CompletionResultType]::ParameterName, 'Show the program only this part of each message, and put its results back there')
            [CompletionResult]::new('--into', '--into', [CompletionResultType]::ParameterName, 'Put each result here, keeping the rest of the message (not with filter)')
            [CompletionResult]::new('--target', '--target', [CompletionResultType]::ParameterName, 'Behave and refuse as this system does')
            [CompletionResult]::new('--schema', '--schema', [CompletionResultType]::ParameterName, 'Every result must fit this JSON Schema, or Nervix schema (.nspl)')
            [CompletionResult]::new('-L', '-L ', [CompletionResultType]::ParameterName, 'Look for modules in this folder; may be repeated')
            [CompletionResult]::new('--library-path', '--library-path', [CompletionResultType]::ParameterName, 'Look for modules in this folder; may be repeated')
            [CompletionResult]::new('--arg', '--arg', [CompletionResultType]::ParameterName, 'Set $NAME to a string')
            [CompletionResult]::new('--argjson', '--argjson', [CompletionResultType]::ParameterName, 'Set $NAME to a JSON value')
            [CompletionResult]::new('--slurpfile', '--slurpfile', [CompletionResultType]::ParameterName, 'Set $NAME to an array of the values in a file')
            [CompletionResult]::new('--rawfile', '--rawfile', [CompletionResultType]::ParameterName, 'Set $NAME to the text of a file')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour; auto means on a terminal, unless NO_COLOR is set')
            [CompletionResult]::new('--args', '--args', [CompletionResultType]::ParameterName, 'Take the remaining arguments as strings in $ARGS.positional, not as files')
            [CompletionResult]::new('--jsonargs', '--jsonargs', [CompletionResultType]::ParameterName, 'The same, as JSON values')
            [CompletionResult]::new('--redact', '--redact', [CompletionResultType]::ParameterName, 'Keep all data out of diagnostics: types and paths only')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'jstage;test' {
            [CompletionResult]::new('--junit', '--junit', [CompletionResultType]::ParameterName, 'Also write a JUnit XML report')
            [CompletionResult]::new('--color', '--color', [CompletionResultType]::ParameterName, 'When to use colour; auto means on a terminal, unless NO_COLOR is set')
            [CompletionResult]::new('--redact', '--redact', [CompletionResultType]::ParameterName, 'Keep all data out of diagnostics: types and paths only')
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'jstage;completions' {
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'jstage;man' {
            [CompletionResult]::new('-h', '-h', [CompletionResultType]::ParameterName, 'Print help')
            [CompletionResult]::new('--help', '--help', [CompletionResultType]::ParameterName, 'Print help')
            break
        }
        'jstage;help' {
            [CompletionResult]::new('filter', 'filter', [CompletionResultType]::ParameterValue, 'Keep the messages for which PROGRAM gives true, unchanged')
            [CompletionResult]::new('transform', 'transform', [CompletionResultType]::ParameterValue, 'Replace each message with the one value that PROGRAM gives')
            [CompletionResult]::new('split', 'split', [CompletionResultType]::ParameterValue, 'Replace each message with all the values that PROGRAM gives, or with none if it fails')
            [CompletionResult]::new('project', 'project', [CompletionResultType]::ParameterValue, 'Cut each message down to a list of paths, keeping their nesting')
            [CompletionResult]::new('run', 'run', [CompletionResultType]::ParameterValue, 'Run the stages of a pipeline file, or of an Azure, Conductor or Nervix definition')
            [CompletionResult]::new('check', 'check', [CompletionResultType]::ParameterValue, 'Compile every program in some definitions, or one program, without reading messages')
            [CompletionResult]::new('test', 'test', [CompletionResultType]::ParameterValue, 'Run suites of test cases')
            [CompletionResult]::new('completions', 'completions', [CompletionResultType]::ParameterValue, 'Print a completion script for a shell')
            [CompletionResult]::new('man', 'man', [CompletionResultType]::ParameterValue, 'Print the man page')
            [CompletionResult]::new('help', 'help', [CompletionResultType]::ParameterValue, 'Print this message or the help of the given subcommand(s)')
            break
        }
        'jstage;help;filter' {
            break
        }
        'jstage;help;transform' {
            break
        }
        'jstage;help;split' {
            break
        }
        'jstage;help;project' {
            break
        }
        'jstage;help;run' {
            break
        }
        'jstage;help;check' {
            break
        }
        'jstage;help;test' {
            break
        }
        'jstage;help;completions' {
            break
        }
        'jstage;help;man' {
            break
        }
        'jstage;help;help' {
            break
        }
    })

    $completions.Where{ $_.CompletionText -like "$wordToComplete*" } |
        Sort-Object -Property ListItemText
}
