//! `explore`, by keys and screens: in this process, and through a real pseudo-terminal.

mod common;

use std::time::{Duration, Instant};

use clap::Parser;
use common::Folder;
use jstage::cli::explore::{Ending, ExploreArguments, Explorer};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::{Buffer, Cell};
use ratatui::crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use ratatui::style::{Color, Modifier};

const READINGS: &str = "examples/readings.ndjson";
const PATIENCE: Duration = Duration::from_secs(60);

struct Session(Explorer);

impl Session {
    fn open(arguments: &[&str]) -> Session {
        let words = ["explore", "--color", "always"].iter().chain(arguments);
        let mut session = Session(Explorer::new(ExploreArguments::parse_from(words)).unwrap());
        session.settle();
        session
    }

    fn on(name: &str, text: &str, arguments: &[&str]) -> Session {
        let folder = Folder::new();
        Session::open(&[arguments, &[folder.write(name, text).path(name).to_str().unwrap()]].concat())
    }

    fn settle(&mut self) -> &mut Session {
        let started = Instant::now();
        while !self.0.is_settled() {
            assert!(started.elapsed() < PATIENCE, "the screen never settles");
            self.0.advance(Duration::from_millis(10));
        }
        self
    }

    fn press(&mut self, code: KeyCode) -> &mut Session {
        self.0.handle(Event::Key(code.into()));
        self.settle()
    }

    fn control(&mut self, letter: char) -> &mut Session {
        self.0.handle(Event::Key(KeyEvent::new(KeyCode::Char(letter), KeyModifiers::CONTROL)));
        self.settle()
    }

    /// Faster than any answer comes, but for a wait after each Tab.
    fn write(&mut self, text: &str) -> &mut Session {
        for character in text.chars() {
            match character {
                '\t' => _ = self.press(KeyCode::Tab),
                _ => self.0.handle(Event::Key(KeyCode::Char(character).into())),
            }
        }
        self.settle()
    }

    fn buffer(&mut self, width: u16, height: u16) -> Buffer {
        let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
        terminal.draw(|frame| self.0.draw(frame)).unwrap().buffer.clone()
    }

    fn screen(&mut self) -> String {
        let row = |cells: &[Cell]| format!("{}\n", String::from_iter(cells.iter().map(Cell::symbol)).trim_end());
        self.buffer(120, 24).content.chunks(120).map(row).collect()
    }

    #[track_caller]
    fn shows(&mut self, pieces: &[&str]) -> &mut Session {
        let screen = self.screen();
        pieces.iter().for_each(|piece| assert!(screen.contains(piece), "no {piece:?} in\n{screen}"));
        self
    }

    #[track_caller]
    fn lacks(&mut self, piece: &str) -> &mut Session {
        let screen = self.screen();
        assert!(!screen.contains(piece), "{piece:?} in\n{screen}");
        self
    }

    fn command(&mut self) -> String {
        match self.press(KeyCode::Enter).0.take_ending() {
            Some(Ending::Accepted(command)) => String::from_utf8(command).unwrap(),
            other => panic!("Enter gave {other:?}"),
        }
    }
}

#[test]
fn each_key_runs_the_program() {
    let mut session = Session::open(&[READINGS]);
    session.shows(&["jstage split", "readings.ndjson: 4 messages", "{\"topic\":\"plant/west/kiln\""]);
    session.write(".payload.values[].tag").shows(&["\"flow\"\n\"load\"\n", "4 read, 4 written, 1 dropped, 0 failed"]);
    session.write(" | ").shows(&["error: syntax error", "\"load\"\n", "of the last program that ran", " in  \"flow\""]);
}

#[test]
fn an_open_bracket_is_taken_as_closed() {
    let mut session = Session::open(&[READINGS]);
    session.write(".payload | select(.temperature > 100").shows(&["if it ends with )", "1 written", "expected `)`"]);
    session.control('u').write("{a: .payload.").shows(&["Step: {a: .payload}"]);
}

#[test]
fn tab_completes_keys_and_builtins() {
    let mut session = Session::open(&[READINGS]);
    session.write(".").shows(&["  .topic  .systemProperties  .payload\n"]);
    session.write("\t\t").shows(&["> .systemProperties\n"]).press(KeyCode::BackTab).shows(&["> .topic\n"]);
    session.control('u').write(".pa\t.v\t.\t | sel\t.n\t > 20) | {a: \"\\(.t\t");
    session.shows(&["> .payload.values[] | select(.numVal > 20) | {a: \"\\(.tag\n"]);
    for start in ["if .payload.t", "reduce .payload.t", "[.payload | .t", ".payload as $p | $p.t", "{(.payload.t"] {
        session.control('u').write(start).write("\t").shows(&[&format!("> {start}emperature\n")]);
    }
    session.control('u').write("\".pa\t").shows(&["> \".pa\n"]);
    session.control('u').write(".payload | \t").shows(&["> .payload | .deviceId\n"]);
    let mut session = Session::on("a.json", r#"{"@timestamp": 1, "user-agent": 2}"#, &[]);
    session.write(".t\t, .us\t").shows(&[r#"> ."@timestamp", ."user-agent""#]);
}

#[test]
fn the_step_under_the_cursor_shows_its_values() {
    let mut session = Session::open(&[".payload.values | map(.numVal * 2) | add", READINGS]);
    session.shows(&["Step: add ", " in  [24,160]\nout  184\n"]);
    (0..9).for_each(|_| _ = session.press(KeyCode::Left));
    session.shows(&["Step: .numVal * 2 ", " in  {\"tag\":\"flow\",\"numVal\":12}\nout  24\n"]);
    session.control('u').write("empty | .a").shows(&["nothing reaches this step"]);
    session.control('u').write(".topic | -.").shows(&["out  error: string"]);
}

#[test]
fn an_error_comes_with_a_hint_to_take() {
    let mut session = Session::open(&[".values[]", READINGS]);
    session
        .shows(&["readings.ndjson:1: Cannot iterate over null (null) (and 3 more like it)", "try: .payload.values[]"]);
    session.control('f').shows(&["Failed messages", "readings.ndjson:3: Cannot", "{\"topic\":\"plant/west/kiln\""]);
    session.press(KeyCode::Esc).control('r').shows(&["> .payload.values[]\n", "0 failed"]).lacks("error");
}

#[test]
fn keys_change_the_mode_and_the_target() {
    let mut session = Session::open(&[".payload.temperature > 30", READINGS]);
    session.control('o').shows(&["jstage project", "error:"]);
    session.control('o').shows(&["jstage filter", "3 written, 1 dropped"]);
    session.control('t').shows(&["jstage filter --target azure"]);
    assert_eq!(session.command(), format!("jstage filter --target azure '.payload.temperature > 30' {READINGS}"));
    let mut session = Session::open(&["length", READINGS]);
    session.control('s').shows(&["jstage split -s", "\n4\n"]);
}

#[test]
fn panes_scroll_and_fit_any_screen() {
    let mut session = Session::open(&["range(100) + 1000", READINGS]);
    session.shows(&["\n1000\n"]).press(KeyCode::PageDown).shows(&["from line 17", "\n1016\n"]).lacks("\n1015\n");
    session.press(KeyCode::F(1)).shows(&["Ctrl-T"]).press(KeyCode::Esc).control('n').shows(&["Input", "kiln"]);
    session.write(" + \"日本\" | .");
    for (width, height) in [(0, 0), (1, 1), (2, 30), (3, 3), (40, 2), (10, 12)] {
        assert_eq!(session.buffer(width, height).content.len(), usize::from(width * height));
    }
    assert_eq!(session.press(KeyCode::Esc).press(KeyCode::Esc).0.take_ending(), Some(Ending::Abandoned));
}

#[test]
fn a_stale_run_is_cancelled() {
    let mut session = Session::open(&[READINGS]);
    session.0.handle(Event::Paste("last(repeat(1))".into()));
    session.0.advance(Duration::from_millis(200));
    session.shows(&["> last(repeat(1))"]).control('u').write("7").shows(&["\n7\n7\n"]).lacks("stopped");
}

#[test]
fn a_sample_is_called_one() {
    let lines = format!("{{\"pad\":\"{}\"}}\n", "x".repeat(189)).repeat(100);
    Session::on("a.json", &lines, &["--sample", "2000"]).shows(&["a sample, the first 10 messages", "10 read"]);
    let document = format!("{{\"items\":[{}1],\"tail\":1}}", lines.replace('\n', ",").repeat(200));
    Session::on("a.json", &document, &["keys"]).shows(&["a sample, the first 2.", "\"items\""]).lacks("\"tail\"");
    Session::on("a.json", &document, &["--sample", "9MB", "[(.items | length), .tail]"])
        .shows(&["1 message", "20001,\n  1\n"]);
}

#[test]
fn other_formats_keep_their_places() {
    let mut session = Session::on("a.csv", "n,m\n1,0\nx,0\n1,2,3\n", &[".n + 1"]);
    session.shows(&["a.csv:3: string", "a.csv:4", "3 read, 1 written, 0 dropped, 2 failed"]);
}

#[test]
fn data_cannot_steer_the_terminal() {
    let mut session = Session::on("a.json", "{\"\\u001b[2J\u{9b}\u{202e}\": \"\\u001b[2J\u{9b}\"}", &[".[] | error"]);
    for keys in ["", " | ."] {
        assert!(!session.write(keys).screen().contains(['\u{1b}', '\u{9b}', '\u{202e}']));
        session.control('f').control('u');
    }
}

#[cfg(unix)]
#[test]
fn the_printed_command_gives_what_was_shown() {
    let folder = Folder::new();
    let file = folder.write("it's here.txt", "a;b\n007;2\n").path("it's here.txt");
    let mut session = Session::open(&["--from", "csv", "--no-infer", "--at", ".b", file.to_str().unwrap()]);
    session.0.handle(Event::Paste("-1 as $n # `x`\r\n| \"it's $HOME! \\($n)\" + .\n".into()));
    session.settle().shows(&["\"b\": \"it's $HOME! -12\""]);
    let script = format!("jstage() {{ \"$0\" \"$@\"; }}; {}", session.command());
    let output = std::process::Command::new("sh").args(["-c", &script, common::BINARY]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "{\"a\":\"007\",\"b\":\"it's $HOME! -12\"}\n", "{script}");
}

/// The picture in the manual is the real screen.
#[test]
fn the_picture_is_current() {
    const COLUMNS: usize = 100;
    let mut session = Session::open(&[READINGS]);
    let buffer = session.write(".payload | {deviceId, load: (.values[1].numVal / 100)} | .").buffer(COLUMNS as u16, 17);
    let mut picture = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"-12 -12 {} {}\" font-family=\"monospace\" font-size=\"15\">\n\
         <rect x=\"-12\" y=\"-12\" width=\"100%\" height=\"100%\" rx=\"8\" fill=\"#1c1f26\"/>\n",
        9 * COLUMNS + 24,
        20 * buffer.area.height + 24
    );
    for (row, cells) in buffer.content.chunks(COLUMNS).enumerate() {
        let mut column = 0;
        let is_alike = |left: &Cell, right: &Cell| {
            left.style() == right.style() && (left.symbol() == " ") == (right.symbol() == " ")
        };
        for run in cells.chunk_by(is_alike) {
            let colors = [
                (Color::Red, "#f0787f"),
                (Color::Green, "#9ccf7c"),
                (Color::Blue, "#74b3f5"),
                (Color::Cyan, "#62c9d1"),
                (Color::Yellow, "#e5c07b"),
            ];
            let color = colors.iter().find(|(color, _)| *color == run[0].fg).map_or("#d8dce3", |(_, code)| code);
            let effects = [
                (Modifier::BOLD, " font-weight=\"bold\""),
                (Modifier::DIM, " opacity=\"0.55\""),
                (Modifier::UNDERLINED, " text-decoration=\"underline\""),
            ];
            let effects = String::from_iter(
                effects.iter().filter(|(effect, _)| run[0].modifier.contains(*effect)).map(|(_, text)| *text),
            );
            let text = String::from_iter(run.iter().map(Cell::symbol));
            if !text.starts_with(' ') {
                let (x, y, length, text) =
                    (9 * column, 20 * row + 15, 9 * run.len(), quick_xml::escape::partial_escape(&text));
                picture += &format!(
                    "<text x=\"{x}\" y=\"{y}\" textLength=\"{length}\" fill=\"{color}\"{effects}>{text}</text>\n"
                );
            }
            column += run.len();
        }
    }
    common::assert_matches_file(&(picture + "</svg>\n"), "docs/explore.svg");
}

#[cfg(target_os = "linux")]
mod on_a_terminal {
    use std::fs::File;
    use std::io::{Read, Write};
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Child, Command, Stdio};
    use std::sync::mpsc::{self, Receiver};

    use rustix::pty::{self, OpenptFlags};

    const LEAVE_SCREEN: &str = "\x1b[?1049l";

    struct Terminal {
        path: String,
        keyboard: File,
        printed: Receiver<Vec<u8>>,
        text: String,
        /// Its settings last only while it is open.
        device: File,
    }

    impl Terminal {
        fn new() -> Terminal {
            let master = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
            pty::unlockpt(&master).unwrap();
            let path = pty::ptsname(&master, Vec::new()).unwrap().into_string().unwrap();
            let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
            let device = pty::ioctl_tiocgptpeer(&master, flags).unwrap().into();
            let (keyboard, (sender, printed)) = (File::from(master), mpsc::channel());
            let mut screen = keyboard.try_clone().unwrap();
            std::thread::spawn(move || {
                let mut block = [0; 4096];
                while screen
                    .read(&mut block)
                    .is_ok_and(|length| length > 0 && sender.send(block[..length].to_vec()).is_ok())
                {}
            });
            let terminal = Terminal { path, keyboard, printed, text: String::new(), device };
            terminal.stty(&["rows", "24", "cols", "80"]);
            terminal
        }

        fn stty(&self, arguments: &[&str]) -> Vec<u8> {
            Command::new("stty").args(arguments).stdin(self.device.try_clone().unwrap()).output().unwrap().stdout
        }

        /// With its data from a pipe that stays open. The first terminal that a new session opens becomes its own.
        fn explore(&self, arguments: &[&str]) -> Child {
            let mut command = Command::new("setsid");
            command
                .args(["sh", "-c", "exec \"$@\" 2<>\"$0\"", &self.path, crate::common::BINARY, "explore"])
                .args(arguments);
            let child = command.env("NO_COLOR", "1").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
            child.stdin.as_ref().unwrap().write_all(b"{\"name\":\"kiln\"}\n").unwrap();
            child
        }

        #[track_caller]
        fn wait_for(&mut self, piece: &str) {
            let start = self.text.len();
            while !self.text[start..].contains(piece) {
                let more = self.printed.recv_timeout(super::PATIENCE);
                self.text +=
                    &String::from_utf8_lossy(&more.unwrap_or_else(|_| panic!("no {piece:?} in {:?}", self.text)));
            }
        }
    }

    #[test]
    fn piped_data_keys_and_a_resize() {
        let mut terminal = Terminal::new();
        let before = terminal.stty(&["-g"]);
        let mut child = terminal.explore(&["--arg", "suffix", "a b"]);
        let data = child.stdin.take();
        terminal.wait_for("kiln");
        assert_ne!(terminal.stty(&["-g"]), before);
        terminal.keyboard.write_all(b".name + $suffix | ascii_upcase").unwrap();
        terminal.wait_for("KILNA");
        terminal.stty(&["cols", "140"]);
        terminal.wait_for("indent");
        terminal.keyboard.write_all(b"\r").unwrap();
        terminal.wait_for(LEAVE_SCREEN);
        let output = child.wait_with_output().unwrap();
        drop(data);
        assert_eq!(
            String::from_utf8_lossy(&output.stdout),
            "jstage split --arg suffix 'a b' '.name + $suffix | ascii_upcase'\n"
        );
        assert!(output.status.success() && !terminal.text.contains("\x1b[38;"));
        assert_eq!(terminal.stty(&["-g"]), before);
    }

    #[test]
    fn a_signal_restores_the_terminal() {
        let mut terminal = Terminal::new();
        let before = terminal.stty(&["-g"]);
        let mut child = terminal.explore(&["last(repeat(1))"]);
        terminal.wait_for("running");
        Command::new("sh").args(["-c", "kill $0", &child.id().to_string()]).status().unwrap();
        terminal.wait_for(LEAVE_SCREEN);
        assert_eq!(child.wait().unwrap().signal(), Some(15));
        assert_eq!(terminal.stty(&["-g"]), before);
    }
}
