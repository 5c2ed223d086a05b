//! Faults of the stream that show only with large inputs, pipes, signals or a cap on memory.
#![cfg(target_os = "linux")]

mod common;

use std::os::unix::process::ExitStatusExt;
use std::process::Output;

use common::{BINARY, Folder};

/// Runs a script in a scratch folder, with `$0` for jstage.
fn shell(script: &str) -> Output {
    let folder = Folder::new();
    std::process::Command::new("bash").args(["-c", script, BINARY]).current_dir(folder.path("")).output().unwrap()
}

fn printed(script: &str) -> String {
    String::from_utf8(shell(script).stdout).unwrap()
}

/// Defines `peak`, which runs jstage on standard input and prints the most memory that it has held by the end of
/// that input, in megabytes.
const PEAK: &str = r#"
peak() {
  mkfifo input; "$0" "$@" --threads 2 < input > output & exec 3> input; cat >&3
  awk '/VmHWM/ { print int($2 / 1024) }' /proc/$!/status; exec 3>&-; wait; rm input
}
wide() { awk -v n="$1" 'BEGIN { for (i = 0; i < n; i++) printf "{\"k\":\"key-number-%06d-of-the-stream\",\"i\":%d,\"pad\":\"%02000d\"}\n", i / 200, i, 0 }'; }
"#;

#[test]
fn going_on_with_inputs_loses_nothing() {
    let done = shell("(seq 50000; echo oops; seq 3) | $0 split -n --on-error continue inputs | wc -l");
    assert_eq!(String::from_utf8_lossy(&done.stdout).trim(), "50003");
    assert!(String::from_utf8_lossy(&done.stderr).contains("50003 written"));
}

#[test]
fn partial_with_inputs_is_live() {
    // The input stays open until the answer has come.
    let script = "mkfifo answered; (echo 1; cat answered) | $0 split -n --partial 'foreach inputs as $x (0; . + $x)' | (head -1; : > answered)";
    assert_eq!(printed(script), "1\n");
}

#[test]
fn what_is_kept_lets_go_of_its_chunk() {
    for program in
        ["reduce inputs as $m ({}; .[$m.k] = $m)", "[inputs] | group_by(.k) | map(.[0].i)", "[inputs] | sort_by(-.i)[]"]
    {
        let peaks =
            printed(&format!("{PEAK} for n in 1000 30000; do wide $n | peak split -n --memory 4MB '{program}'; done"));
        let peaks = Vec::from_iter(peaks.lines().map(|peak| peak.parse::<u32>().unwrap()));
        assert!(peaks[1] < peaks[0] + 30, "{program}: {peaks:?} MB for 2 MB and 60 MB of input");
    }
}

#[test]
fn a_streamed_document_spills_results_that_come_a_few_at_a_time() {
    let document = "{ echo '['; wide $n | sed 's/$/,/'; echo '{\"i\":1}]'; }";
    let run = format!("{document} | peak split '.[] | select(.i % 3 == 0)'");
    let peaks = printed(&format!("{PEAK} for n in 6000 50000; do {run}; done"));
    let peaks = Vec::from_iter(peaks.lines().map(|peak| peak.parse::<u32>().unwrap()));
    assert!(peaks[1] < peaks[0] + 15, "{peaks:?} MB for 4 MB and 33 MB of results");
}

#[test]
fn a_gate_fails_behind_a_closed_pipe() {
    for gate in ["filter --all '. < 300000'", "transform -e '. < 300000'"] {
        assert_eq!(
            printed(&format!("seq 300000 > n; $0 {gate} n | head -1 > /dev/null; echo ${{PIPESTATUS[0]}}")),
            "1\n",
            "{gate}"
        );
    }
}

#[test]
fn an_output_that_cannot_be_written_is_status_2() {
    for command in [
        "echo 1 | $0 transform . 1< /dev/null",
        "$0 man 1< /dev/null",
        "echo oops | $0 transform --rejects same . > same",
    ] {
        assert_eq!(shell(command).status.code(), Some(2), "{command}");
    }
}

#[test]
fn rejects_may_not_be_a_file_that_a_schema_refers_to() {
    let script = r#"echo '{"$ref": "b.json"}' > a.json; echo '{}' > b.json; echo x | $0 split --schema a.json --rejects b.json .; echo $?; cat b.json"#;
    assert_eq!(printed(script), "2\n{}\n");
}

#[test]
fn a_temporary_file_that_cannot_be_written_is_status_2() {
    for command in ["split -s --memory 1KB 'sort[]'", "split -n 'inputs | \"x\" * 999'"] {
        let done = shell(&format!("seq 9000 | TMPDIR=/nowhere $0 {command}"));
        assert_eq!((done.status.code(), done.stdout.len()), (Some(2), 0), "{command}");
        assert!(String::from_utf8_lossy(&done.stderr).contains("cannot write a temporary file in /nowhere"));
    }
}

#[test]
fn a_streamed_document_has_one_output_count() {
    let done =
        shell("(echo -n '['; seq -s, 400000; echo ']') > list.json; $0 split --max-outputs 300000 '.[]' list.json");
    assert_eq!((done.status.code(), done.stdout.len()), (Some(5), 0));
}

#[test]
fn a_streamed_document_has_one_deadline() {
    for program in [".[] | last(range(20000))", "map(last(range(20000))) | length"] {
        let done = shell(&format!(
            "(echo -n '['; seq -s, 400000; echo ']') > list.json; $0 split --timeout 0.2 '{program}' list.json"
        ));
        assert_eq!(done.status.code(), Some(5));
        assert!(String::from_utf8_lossy(&done.stderr).contains("1 read, 0 written, 0 dropped, 1 failed"), "{program}");
    }
}

#[test]
fn a_signal_ends_a_blocked_write() {
    let script = "mkfifo unread; exec 9<> unread; (head -c 1 <&9; sleep 0.3; kill -TERM $$) > /dev/null & exec $0 split -n --partial 'repeat(1)' > unread";
    assert_eq!(shell(script).status.signal(), Some(15));
}

#[test]
fn many_bad_lines_on_many_threads_fail_cleanly() {
    let done = shell("yes x | head -300000 > bad; ulimit -v 3000000; $0 transform --threads 8 . bad");
    assert_eq!(done.status.code(), Some(5));
}
