//! The shortcuts in reading and writing as jq does, each against the long way.

use jstage::format::{Encoding, Reading, Unrolling};
use jstage::stage::Mode;
use jstage::stream::Settings;
use jstage::value::print::{Indent, Style};

use crate::{command_lines, generate, run, seeded};

fn as_jq(style: Style, unrolling: Option<Unrolling>) -> Settings {
    Settings {
        reading: Reading { is_lenient: true, unrolling, ..Reading::default() },
        encoding: Some(Encoding {
            style: Style { canonical: true, respells_numbers: true, ..style },
            ..Encoding::default()
        }),
        ..Settings::default()
    }
}

fn output(program: &str, input: &[u8], settings: Settings) -> String {
    let run = run(Mode::Split, program, input, settings);
    assert_eq!(run.reports, "");
    String::from_utf8(run.output).unwrap()
}

#[test]
fn spans_and_direct_objects_are_written_as_built_values_are() {
    for (seed, mut random) in seeded(300) {
        let input = Vec::from_iter((0..6).map(|_| command_lines::value(&mut random, 3))).join(&b'\n');
        let indent = if random.bool() { Indent::Tab } else { Indent::Spaces(random.u8(..8)) };
        let [pretty, sort_keys, color, ascii] = [2, 5, 5, 5].map(|odds| random.u8(..odds) == 0);
        let style = Style { pretty, indent, sort_keys, color, ascii, ..Style::default() };
        let [copied, built] = ["{a: {b: ., c: {}}}", "{a: {b: ., c: {}}} | walk(.)"]
            .map(|program| output(program, &input, as_jq(style, None)));
        assert_eq!(copied, built, "seed {seed}");
    }
}

/// The inputs are long enough for reads to end inside every kind of token.
#[test]
fn events_and_sequences_hold_what_the_values_do() {
    for (seed, mut random) in seeded(4) {
        let texts = Vec::from_iter((0..1500).map(|_| format!("{:#}\n", generate::value(&mut random, 3))));
        let (plain, sequence) = (texts.concat(), format!("\u{1E}{}", texts.join("\u{1E}")));
        for (input, is_sequence, gives_events) in
            [(&plain, false, true), (&sequence, true, false), (&sequence, true, true)]
        {
            let unrolling = Unrolling { is_sequence, gives_events, gives_errors: false };
            let unrolled = output(".", input.as_bytes(), as_jq(Style::default(), Some(unrolling)));
            let program = if gives_events { "tostream" } else { "." };
            assert!(unrolled == output(program, plain.as_bytes(), as_jq(Style::default(), None)), "seed {seed}");
        }
    }
}

#[test]
fn a_large_document_streams_with_jq_s_leniencies() {
    let elements = |odd: &str| {
        format!("{{\"items\":[{}0]}}", format!("{{\"n\":{odd},\"text\":\"{}\"}},\n", "x".repeat(90)).repeat(30_000))
    };
    let [lenient, strict] =
        ["01", "1"].map(|odd| output(".items[] | .n?", elements(odd).as_bytes(), as_jq(Style::default(), None)));
    assert!(lenient == strict && strict.len() == 60_000);
}
