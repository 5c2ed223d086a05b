//! What `-i` does to files: all or nothing, and nothing else.

mod common;

use std::fs;
use std::io::Read;
use std::process::{Child, Stdio};

use common::Folder;
use predicates::str::contains;

fn names(folder: &Folder) -> Vec<String> {
    let entries = fs::read_dir(folder.path("")).unwrap();
    let mut names = Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

fn log(lines: usize, extra: &str) -> String {
    (0..lines).map(|line| format!("{{\"n\": {line}{extra}}}\n")).collect()
}

/// Starts an edit of `log.ndjson`, and returns when it is at line 8,000. It then does `next`.
fn in_mid_write(folder: &Folder, next: &str) -> Child {
    let program = format!("if .n == 8000 then (\"x\" * 1000000 | stderr | empty), {next} else .seen = true end");
    let mut child =
        folder.process(&["transform", "-i", &program, "log.ndjson"]).stderr(Stdio::piped()).spawn().unwrap();
    // The rest does not fit in the pipe, so the program waits there until it is read.
    child.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    child
}

#[test]
fn a_file_with_no_change_is_not_written() {
    let folder = Folder::new();
    folder.write("a.yaml", "a: 1\n");
    fs::hard_link(folder.path("a.yaml"), folder.path("b.yaml")).unwrap();
    folder.jstage(&["transform", "-i", ".a = 1", "a.yaml"]).assert().success();
    assert!(same_file::is_same_file(folder.path("a.yaml"), folder.path("b.yaml")).unwrap());
}

#[test]
fn many_files_and_many_chunks_are_edited_each_for_itself() {
    let folder = Folder::new();
    let files = Vec::from_iter(
        (0..12).map(|number| (format!("{number}.ndjson"), if number == 5 { 30_000 } else { number * 300 })),
    );
    for (name, lines) in &files {
        folder.write(name, log(*lines, "") + if *lines == 3000 { "broken\n" } else { "" });
    }
    let arguments = ["transform", "-i", "--threads", "4", ".seen = true", "missing.json"].into_iter();
    let arguments = Vec::from_iter(arguments.chain(files.iter().map(|(name, _)| name.as_str())));
    folder.jstage(&arguments).assert().code(2).stderr(contains("missing.json")).stderr(contains("10.ndjson:3001"));
    for (name, lines) in &files {
        let wanted = if *lines == 3000 { log(*lines, "") + "broken\n" } else { log(*lines, ", \"seen\": true") };
        assert!(folder.read(name) == wanted, "{name}");
    }
}

/// Each element takes a kilobyte, so the document comes in fragments.
#[test]
fn a_large_document_is_edited_as_a_small_one_is() {
    let document = |name: &str, ids: &[usize], extra: &str| {
        let item = |id| format!("\n    {{\"id\": {id}, \"text\": \"{:1000}\"{extra}}}", "");
        let items = Vec::from_iter(ids.iter().map(item)).join(",");
        format!("{{\n  \"name\": \"{name}\",\n  \"items\": [{items}\n  ],\n  \"end\": \"{name}\"\n}}\n")
    };
    let (folder, all) = (Folder::new(), Vec::from_iter(0..3000));
    let edits = [
        (".items[].seen = true", document("a", &all, ", \"seen\": true")),
        ("del(.items[] | select(.id < 2000 or .id > 2100))", document("a", &all[2000..=2100], "")),
        (".items |= map(select(.id % 2999 == 0))", document("a", &[0, 2999], "")),
        (".name = \"b\" | .end = .name", document("b", &all, "")),
        (".name = \"b\" | .end = \"b\" | .items |= .[1:]", document("b", &all[1..], "")),
    ];
    for (program, wanted) in edits {
        folder.write("a.json", document("a", &all, ""));
        folder
            .jstage(&["transform", "-i", "--stats", program, "a.json"])
            .assert()
            .success()
            .stderr(contains("1 read, 1 written"));
        assert!(folder.read("a.json") == wanted, "{program}");
    }
    let before = document("a", &all, "");
    let broken = before.replace("\"id\": 2990", "id");
    for (text, program) in [(&before, ".items[].id |= if . > 2000 then error else 0 end"), (&broken, ".items[].id = 0")]
    {
        folder.write("a.json", text);
        folder.jstage(&["transform", "-i", program, "a.json"]).assert().code(5).stderr(contains("1 failed"));
        assert!(folder.read("a.json") == *text, "{program}");
    }
}

#[test]
fn a_declared_encoding_stays_true() {
    let (folder, prolog) = (Folder::new(), &b"<?xml version='1.0' encoding='ISO-8859-1'?>\n"[..]);
    let (edit, wanted) = (".a.b = \"ü€\"", [prolog, b"<a b='\xFC&#8364;'>\xE9</a>\n"].concat());
    folder.write("a.xml", [prolog, b"<a b=''>\xE9</a>\n"].concat());
    folder.jstage(&["transform", "--to", "xml", edit, "a.xml"]).assert().stdout(wanted.clone());
    folder.jstage(&["transform", "-i", edit, "a.xml"]).assert().success();
    assert_eq!(fs::read(folder.path("a.xml")).unwrap(), wanted);
    folder.write("a.csv", b"a,b\n\xE9,1\n");
    folder.jstage(&["transform", "-i", "--encoding", "latin1", ".b = \"ж\"", "a.csv"]).assert().code(2);
    folder.jstage(&["transform", "-i", "--encoding", "latin1", ".b = \"ü\"", "a.csv"]).assert().success();
    assert_eq!(fs::read(folder.path("a.csv")).unwrap(), b"a,b\n\xE9,\xFC\n");
}

#[test]
fn utf16_stays_utf16() {
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let encoded = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(to_bytes));
        let (folder, comment) = (Folder::new(), "é😀".repeat(50_000));
        folder.write("a.yaml", encoded(&format!("\u{FEFF}a: 1\r\n---\r\nb: 1 # {comment}\r\n")));
        folder.jstage(&["transform", "-i", "if .a then .a = \"ü\" end", "a.yaml"]).assert().success();
        assert!(
            fs::read(folder.path("a.yaml")).unwrap()
                == encoded(&format!("\u{FEFF}a: ü\r\n---\r\nb: 1 # {comment}\r\n"))
        );
    }
}

#[test]
fn cbor_keeps_what_json_cannot_say() {
    // {1: h'0102', "t": 1(5), "f": 1.5 as a double, "u": [_ undefined]}
    let before = b"\xA4\x01\x42\x01\x02\x61t\xC1\x05\x61f\xFB\x3F\xF8\0\0\0\0\0\0\x61u\x9F\xF7\xFF";
    let after = b"\xA5\x01\x42\x01\x02\x61t\xC1\x06\x61f\xFB\x3F\xF8\0\0\0\0\0\0\x61u\x9F\xF7\x07\xFF\x61c\x42\x01\x02";
    let (folder, program) = (Folder::new(), ".t += 1 | .u += [7] | .c = .[\"1\"]");
    folder.write("a.cbor", [&before[..], before].concat());
    folder.jstage(&["transform", "--to", "cbor", program, "a.cbor"]).assert().stdout([&after[..], after].concat());
    folder
        .jstage(&["transform", "--to", "cbor", "[.[\"1\"]]", "a.cbor"])
        .assert()
        .stdout(b"\x81\x42\x01\x02".repeat(2));
    folder.jstage(&["transform", "--diff", program, "a.cbor"]).assert().code(2).stderr(contains("text formats"));
    folder.jstage(&["transform", "-i", program, "a.cbor"]).assert().success();
    assert_eq!(fs::read(folder.path("a.cbor")).unwrap(), [&after[..], after].concat());
}

#[test]
fn a_file_that_changed_in_the_meantime_is_left_alone() {
    let folder = Folder::new();
    folder.write("log.ndjson", log(8_001, ""));
    let child = in_mid_write(&folder, ".");
    folder.write("theirs", "1\n");
    fs::rename(folder.path("theirs"), folder.path("log.ndjson")).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("changed by something else"));
    assert_eq!((output.status.code(), folder.read("log.ndjson"), names(&folder).len()), (Some(2), "1\n".into(), 1));
}

#[test]
fn a_kill_in_mid_write_leaves_the_file_and_nothing_else() {
    let folder = Folder::new();
    folder.write("log.ndjson", log(8_001, ""));
    let mut child = in_mid_write(&folder, ".");
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(folder.read("log.ndjson") == log(8_001, ""));
    assert_eq!(names(&folder), ["log.ndjson"]);
}

#[test]
fn a_read_only_file_is_refused_and_the_others_go_on() {
    let folder = Folder::new();
    folder.write("a.toml", "n = 1\n").write("b.toml", "n = 1\n");
    let mut permissions = fs::metadata(folder.path("a.toml")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("a.toml"), permissions).unwrap();
    folder.jstage(&["transform", "--diff", ".n = 2", "a.toml"]).assert().code(1);
    folder.jstage(&["transform", "-i", ".n = 2", "a.toml", "b.toml"]).assert().code(2).stderr(contains("read-only"));
    assert_eq!([folder.read("a.toml"), folder.read("b.toml")], ["n = 1\n", "n = 2\n"]);
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
    use std::process::Command;

    use super::*;

    #[test]
    fn a_link_stays_a_link_and_its_file_is_edited_once() {
        let folder = Folder::new();
        folder.write("real/data", "n: 1\n");
        symlink("real/data", folder.path("a.yaml")).unwrap();
        folder.jstage(&["transform", "-i", ".n += 1", "a.yaml", "./a.yaml"]).assert().success();
        assert!(folder.path("a.yaml").is_symlink());
        assert_eq!(folder.read("real/data"), "n: 2\n");
    }

    #[test]
    fn permissions_and_the_owner_stay() {
        let (folder, describe) = (Folder::new(), |file: fs::Metadata| (file.mode(), file.uid(), file.gid()));
        folder.write("a.json", "{\"n\": 1}");
        // Only root can, and then the owner is put to the test too.
        let _ = chown(folder.path("a.json"), Some(1234), Some(5678));
        fs::set_permissions(folder.path("a.json"), fs::Permissions::from_mode(0o751)).unwrap();
        let before = describe(fs::metadata(folder.path("a.json")).unwrap());
        folder.jstage(&["transform", "-i", ".n = 2", "a.json"]).assert().success();
        assert_eq!(describe(fs::metadata(folder.path("a.json")).unwrap()), before);
        assert_eq!(folder.read("a.json"), "{\"n\": 2}");
    }

    #[test]
    fn a_full_disk_leaves_the_file_and_nothing_else() {
        let folder = Folder::new();
        folder.write("log.ndjson", log(8_000, ""));
        // A limit on the size of files fails a write just as a full disk does.
        let script = "trap '' XFSZ; ulimit -f 64; exec \"$0\" transform -i '.seen = true' log.ndjson";
        let output =
            Command::new("sh").args(["-c", script, common::BINARY]).current_dir(folder.path("")).output().unwrap();
        assert!(String::from_utf8(output.stderr).unwrap().contains("cannot edit log.ndjson"));
        assert!(output.status.code() == Some(2) && folder.read("log.ndjson") == log(8_000, ""));
        assert_eq!(names(&folder), ["log.ndjson"]);
    }

    #[test]
    fn a_signal_in_mid_write_leaves_the_file_and_nothing_else() {
        let folder = Folder::new();
        folder.write("log.ndjson", log(8_001, ""));
        let child = in_mid_write(&folder, "last(repeat(.))");
        Command::new("sh").args(["-c", &format!("kill -TERM {}", child.id())]).status().unwrap();
        assert!(!child.wait_with_output().unwrap().status.success() && folder.read("log.ndjson") == log(8_001, ""));
        assert_eq!(names(&folder), ["log.ndjson"]);
    }
}
