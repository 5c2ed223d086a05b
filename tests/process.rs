//! What cases as data cannot show: live pipes, signals, archives, permissions and faults of the system.

mod common;

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

use common::Folder;
use predicates::prelude::*;
use predicates::str::contains;

fn spawn(folder: &Folder, arguments: &[&str]) -> (Child, ChildStdin, BufReader<ChildStdout>) {
    let mut child =
        folder.process(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    (child, input, BufReader::new(output))
}

fn next_line(output: &mut impl BufRead) -> String {
    let mut line = String::new();
    output.read_line(&mut line).unwrap();
    line
}

fn numbers(count: usize) -> String {
    (0..count).map(|number| format!("{number}\n")).collect()
}

/// The input stays open, so an answer that waited for more of it would never come.
#[test]
fn a_live_pipe_is_answered_at_once() {
    let burst = numbers(100_000);
    type Exchange<'a> = (&'a [u8], &'a str);
    let conversations: [(&str, &[Exchange]); 4] = [
        (
            "json",
            &[
                (b"1\n", "1\n"),
                (b"{\n \"a\": 2\n}\n", "{\"a\":2}\n"),
                (b"bad {x:\n3\n", "3\n"),
                (burst.as_bytes(), &burst),
                (b"4\n", "4\n"),
            ],
        ),
        ("yaml", &[(b"a: 1\n---\n", "{\"a\":1}\n"), (b"b: 2\n...\n", "{\"b\":2}\n")]),
        ("cbor", &[(b"\x01", "1\n"), (b"\x82\x02\x03", "[2,3]\n")]),
        ("json", &[(b"\xEF\xBB\xBF1\n", "1\n"), (b"2\n", "2\n")]),
    ];
    for (format, exchanges) in conversations {
        let (mut child, mut input, mut output) = spawn(&Folder::new(), &["transform", "--from", format, "."]);
        for (sent, expected) in exchanges {
            let mut answer = vec![0; expected.len()];
            std::thread::scope(|scope| {
                scope.spawn(|| input.write_all(sent).unwrap());
                output.read_exact(&mut answer).unwrap();
            });
            assert!(answer == expected.as_bytes(), "{format}: {}", String::from_utf8_lossy(&answer));
        }
        drop(input);
        child.wait().unwrap();
    }
}

#[test]
fn a_closed_output_is_a_quiet_end() {
    let (child, _input, mut output) = spawn(&Folder::new(), &["split", "-n", "--partial", "repeat(\"y\")"]);
    assert_eq!(next_line(&mut output), "\"y\"\n");
    drop(output);
    let done = child.wait_with_output().unwrap();
    assert_eq!((done.status.code(), done.stderr), (Some(0), Vec::new()));
}

#[test]
fn max_count_does_not_wait_for_the_input_to_end() {
    let (child, mut input, mut output) = spawn(&Folder::new(), &["filter", "-m", "1", ". > 1"]);
    input.write_all(b"1\n2\n").unwrap();
    assert_eq!(next_line(&mut output), "2\n");
    assert!(child.wait_with_output().unwrap().status.success());
}

#[test]
fn results_too_large_for_memory_are_still_all_or_nothing() {
    let folder = Folder::new();
    let program = ". as $count | range($count) | if . == 70000 then error else \"x\" * 99 end";
    let done = folder.jstage(&["split", "-r", program]).write_stdin("2\n80000\n60000\n1\n").assert().code(5);
    assert_eq!(done.get_output().stdout.len(), 100 * 60_003);
}

#[test]
fn a_message_past_the_limit_is_passed_over_and_kept() {
    let large = format!("[{}0]", "\"0123456789\",".repeat(300_000));
    for (format, separator) in [("json", "\n"), ("yaml", "\n---\n")] {
        let folder = Folder::new();
        let arguments = ["transform", "--from", format, "--max-message-size", "1KB", "--rejects", "r", "."];
        let input = ["1", &large, "2"].join(separator);
        folder
            .jstage(&arguments)
            .write_stdin(input)
            .assert()
            .code(5)
            .stdout("1\n2\n")
            .stderr(contains("--max-message-size 1000"));
        let record: serde_json::Value = serde_json::from_str(&folder.read("r")).unwrap();
        assert!(record["input"].as_str().unwrap().trim_start_matches("---").trim() == large, "{format}");
    }
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn zstd(text: &str) -> Vec<u8> {
    zstd::encode_all(text.as_bytes(), 1).unwrap()
}

#[test]
fn archives_of_several_members_are_read_whole() {
    let folder = Folder::new();
    folder
        .write("a.YAML.GZ", [gzip("a: 1\n"), gzip("---\na: 2\n")].concat())
        .write("b.zst", [zstd("3\n"), zstd("4\n")].concat());
    folder.jstage(&["split", ".a? // .", "a.YAML.GZ", "b.zst"]).assert().success().stdout("1\n2\n3\n4\n");
}

#[test]
fn a_truncated_archive_is_no_success_and_yields_no_half_message() {
    let (folder, text) = (Folder::new(), numbers(200_000));
    for (name, whole) in [("a.gz", gzip(&text)), ("a.zst", zstd(&text))] {
        let done = folder
            .write(name, &whole[..whole.len() * 2 / 3])
            .jstage(&["split", ".", name])
            .assert()
            .code(2)
            .stderr(contains(name));
        let written = &done.get_output().stdout;
        assert!(written.len() > 1000 && text.as_bytes().starts_with(written), "{name}");
    }
}

#[test]
fn rejects_hold_the_original_text_and_replay() {
    let folder = Folder::new();
    folder.write("in.json", b"{\"n\": 1}\n{\"n\": \"x\"}\n\xFF\n");
    folder.jstage(&["transform", "--rejects", "r", ".n + 1", "in.json"]).assert().code(5).stdout("2\n");
    let expected = r#"{"source":"in.json","line":2,"format":"json","stage":"transform","error":"string (\"x\") and number (1) cannot be added","input":"{\"n\": \"x\"}"}
{"source":"in.json","line":3,"format":"json","stage":null,"error":"invalid UTF-8","input_base64":"/w=="}
"#;
    assert_eq!(folder.read("r"), expected);
    folder
        .jstage(&["transform", "--from", "rejects", ".n", "r"])
        .assert()
        .code(5)
        .stdout("\"x\"\n")
        .stderr(contains("in.json:3"));
}

#[test]
fn what_input_took_is_rejected_with_its_message() {
    let folder = Folder::new();
    folder
        .jstage(&["transform", "--on-error", "continue", "--rejects", "r", ". + input"])
        .write_stdin("1\n\"a\"\n3\n4\n")
        .assert()
        .code(5)
        .stdout("7\n");
    folder.jstage(&["transform", "--from", "rejects", ".", "r"]).assert().success().stdout("1\n\"a\"\n");
}

#[test]
fn half_a_record_in_the_rejects_does_not_cost_the_next() {
    let folder = Folder::new();
    folder.write("r", "{\"source\":").jstage(&["split", "--rejects", "r", "error"]).write_stdin("7").assert().code(5);
    folder.jstage(&["split", "--from", "rejects", ".", "r"]).assert().code(5).stdout("7\n");
}

#[test]
fn output_is_never_appended_to_an_input() {
    let folder = Folder::new();
    let output = std::fs::File::options().append(true).open(folder.write("a.json", "1\n").path("a.json")).unwrap();
    let done = folder.process(&["split", ".", "a.json"]).stdout(output).output().unwrap();
    assert_eq!((done.status.code(), folder.read("a.json")), (Some(2), "1\n".into()));
}

#[test]
fn a_time_zone_that_cannot_be_read_does_not_pass_for_utc() {
    let folder = Folder::new();
    let hour = |zone| folder.jstage(&["split", "-n", "0 | localtime[3]"]).env("TZ", zone).assert();
    hour("JST-9").success().stdout("9\n");
    hour("Nowhere/Land").code(5).stderr(contains("TZ"));
}

#[test]
fn a_directory_is_one_unreadable_file_among_others() {
    let folder = Folder::new();
    folder
        .write("d/a.json", "1")
        .jstage(&["split", ".", "d", "d/a.json"])
        .assert()
        .code(2)
        .stdout("1\n")
        .stderr(contains("cannot read d"));
}

#[test]
fn a_file_that_is_cut_short_while_it_is_read_is_an_error() {
    let folder = Folder::new();
    let (child, _input, mut output) =
        spawn(folder.write("a", numbers(1_000_000)), &["split", "--threads", "1", ".", "a"]);
    // The run cannot get far ahead of its reader, so most of the file is still unread.
    next_line(&mut output);
    folder.write("a", "");
    std::io::copy(&mut output, &mut std::io::sink()).unwrap();
    let done = child.wait_with_output().unwrap();
    assert_eq!(done.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&done.stderr).contains("cut short"));
}

#[test]
fn redaction_can_be_asked_for_by_the_environment() {
    let said = contains("string").and(contains("hunter2").not());
    Folder::new()
        .jstage(&["transform", ". + 1"])
        .env("JSTAGE_REDACT", "1")
        .write_stdin("\"hunter2\"")
        .assert()
        .code(5)
        .stderr(said);
}

#[test]
fn the_junit_report_is_xml_whatever_the_cases_hold() {
    let folder = Folder::new();
    folder.write("s.yaml", "- {name: \"<a> & \\e\", split: ., input: [']]>'], expect: [1]}\n- {name: b, split: ., input: [1], expect: [1]}\n");
    folder.jstage(&["test", "--junit", "s.yaml", "s.yaml"]).assert().code(2);
    folder.jstage(&["test", "--junit", "r.xml", "s.yaml"]).assert().code(1);
    let program = ".a.failures, (.c[0].c[] | .a.name, .c[0].c[0])";
    folder
        .jstage(&["split", "-r", program, "r.xml"])
        .assert()
        .success()
        .stdout("1\n<a> & \\u{1b}\nresult 1 at .: expected 1, got \"]]>\"\nb\nnull\n");
}

#[test]
fn the_man_page_and_completions_are_current() {
    let files = [("bash", "jstage.bash"), ("zsh", "_jstage"), ("fish", "jstage.fish"), ("powershell", "_jstage.ps1")];
    let commands = files.map(|(shell, file)| (vec!["completions", shell], format!("completions/{file}")));
    for (arguments, file) in commands.into_iter().chain([(vec!["man"], "man/jstage.1".into())]) {
        let done = Folder::new().jstage(&arguments).assert().success();
        common::assert_matches_file(&String::from_utf8_lossy(&done.get_output().stdout), &file);
    }
}

#[test]
fn every_help_ends_with_examples() {
    for command in ["filter", "transform", "split", "project", "run", "check", "test", "completions", "man"] {
        let done = Folder::new().jstage(&[command, "--help"]).assert().success();
        let help = String::from_utf8_lossy(&done.get_output().stdout);
        assert!(
            help.rsplit_once("Examples:\n").unwrap().1.lines().all(|line| line.contains(&format!("jstage {command}"))),
            "{help}"
        );
    }
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::os::unix::process::ExitStatusExt;

    use super::*;

    #[test]
    fn a_signal_flushes_and_prints_the_totals() {
        for (signal, number, last) in [("-INT", 2, "3\n"), ("-TERM", 15, "3\n"), ("-INT", 2, "0\n")] {
            let folder = Folder::new();
            let (child, mut input, mut output) =
                spawn(&folder, &["transform", "--rejects", "r", "if . == 0 then last(repeat(1)) end"]);
            input.write_all(b"1\noops\n2\n").unwrap();
            assert_eq!([next_line(&mut output), next_line(&mut output)], ["1\n", "2\n"]);
            assert!(folder.read("r").contains("oops"));
            // Zero makes the program endless, and the signal must end that too.
            input.write_all(last.as_bytes()).unwrap();
            std::process::Command::new("kill").args([signal, &child.id().to_string()]).status().unwrap();
            let done = child.wait_with_output().unwrap();
            assert_eq!(done.status.signal(), Some(number));
            assert!(String::from_utf8_lossy(&done.stderr).ends_with("1 failed; interrupted\n"));
        }
    }

    #[test]
    fn only_the_owner_can_read_rejects() {
        let folder = Folder::new();
        folder.jstage(&["split", "--rejects", "r", "."]).write_stdin("x").assert().code(5);
        assert_eq!(folder.path("r").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }

    #[test]
    fn rejects_never_go_to_an_input_under_another_name() {
        let folder = Folder::new();
        symlink(folder.write("a.json", "x\n").path("a.json"), folder.path("link")).unwrap();
        folder.jstage(&["split", "--rejects", "link", ".", "a.json"]).assert().code(2);
        let redirected = folder
            .process(&["split", "--rejects", "link", "."])
            .stdin(std::fs::File::open(folder.path("a.json")).unwrap())
            .output();
        assert_eq!((redirected.unwrap().status.code(), folder.read("a.json")), (Some(2), "x\n".into()));
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_program_that_uses_up_the_memory_fails_only_its_message() {
        for hoard in ["def f: [.] | f; f", "[repeat({a: .})]", "until(false; {a: .})"] {
            let program = format!("if . == 0 then {hoard} else [range(100000)] | length end");
            assert_cmd::Command::new("sh")
                .args(["-c", "ulimit -v 500000 && exec \"$@\"", "sh", common::BINARY, "transform", &program])
                .write_stdin("0 1 0 1")
                .assert()
                .code(5)
                .stdout("100000\n100000\n")
                .stderr(contains("out of memory"));
        }
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_full_disk_is_never_success() {
        let folder = Folder::new();
        for arguments in [&["split", "-n", "1"][..], &["split", "-n", "range(100000)"], &["man"]] {
            let done = folder.process(arguments).stdout(std::fs::File::create("/dev/full").unwrap()).output().unwrap();
            assert_eq!(done.status.code(), Some(2), "{arguments:?}");
        }
        folder
            .jstage(&["split", "--rejects", "/dev/full", "."])
            .write_stdin("x")
            .assert()
            .code(2)
            .stderr(contains("cannot write the rejects"));
    }
}
