//! Skimming against the full index, with every width of vector that this processor has.

use jstage::format::{Encoding, JSON, OnMalformed, Reading};
use jstage::stage::Mode;
use jstage::stream::Settings;
use jstage::value::print::Style;

use crate::chunked::chunked;
use crate::generate::{self, pick};
use crate::skimmed::assert_skims_as_indexed;
use crate::{run, seeded};

#[test]
fn masks_accept_only_what_the_index_does() {
    const INSERTED: [&str; 30] = [
        "\"", "\\", ",", ":", "{", "}", "[", "]", "0", "7", "-", ".", "e", "E+", " ", "\n", "\t", "\0", "\\u00e9",
        "\\u12", "null", "true", "\"k\":", ",1", "{}", "[]", ".5", "é", "\r", "\\\"",
    ];
    const NUMBERS: [&str; 10] = [
        "0",
        "-0",
        "10",
        "-0.5",
        "100.001",
        "1e-05",
        "1E+2",
        "123456789012345678",
        "1234567890123456789",
        "0.000000000000000000001",
    ];
    let mut accepted = 0;
    for (seed, mut random) in seeded(120) {
        // What comes first moves the rest across the ends of blocks and of tiles.
        let mut text = format!("[\"{}\"]\n", "x".repeat(random.usize(..64) + 3950 * random.usize(..2)));
        let start = text.len();
        for _ in 0..random.usize(1..4) {
            let (scalar, numbers) =
                (generate::value(&mut random, 0), [(); 3].map(|()| pick(&mut random, &NUMBERS)).join(","));
            let line = format!(
                "{{\"a\":{{\"b\":{scalar},\"n\":[{numbers}]}},\"b\":[{{\"a\":{}}},[],true],\"c\":{{}}}}",
                generate::message(&mut random, 2)
            );
            text += &if random.bool() { line.replace(",\"", ", \"").replace("\":", "\": ") } else { line };
            text += pick(&mut random, &["\n", "\r\n", "\n\n"]);
        }
        accepted += u32::from(assert_skims_as_indexed(text.as_bytes(), &format!("seed {seed}")));
        for _ in 0..12 {
            let (mut damaged, position) = (text.clone().into_bytes(), random.usize(start - 1..text.len()));
            match random.u32(..5) {
                0 => damaged.truncate(position),
                1 => damaged[position] = random.u8(..),
                2 => drop(damaged.remove(position)),
                3 => drop(damaged.splice(position..=position, pick(&mut random, &INSERTED).bytes())),
                _ => drop(damaged.splice(position..position, pick(&mut random, &INSERTED).bytes())),
            }
            assert_skims_as_indexed(&damaged, &format!("seed {seed}"));
        }
    }
    assert!(accepted > 45, "only {accepted} texts were skimmed");
}

/// The first chunk of an input is never skimmed, and a small input is one chunk.
#[test]
fn a_program_cannot_tell_that_its_messages_were_skimmed() {
    const PROGRAMS: [(Mode, &str); 10] = [
        (Mode::Filter, ".a != null and .r == 2"),
        (Mode::Filter, "any(.b[]?; .a? == 1)"),
        (Mode::Transform, "{whole: ., r, a: .a.b?}"),
        (Mode::Transform, ".a | length"),
        (Mode::Split, ".b[]?, (.a | select(type == \"object\") | keys)"),
        (Mode::Split, "select(.o.r == 2), .o"),
        (Mode::Transform, "[.a, .b] | max_by(.a?)"),
        (Mode::Transform, ".o | sort_by(.r)"),
        (Mode::Project, ".a.b, .b[0], .o, .r"),
        (Mode::Project, ".b[].a, .a[1:]"),
    ];
    for (seed, mut random) in seeded(300) {
        let line = |random: &mut fastrand::Rng| {
            let [first, second] = [(); 2].map(|()| generate::message(random, 2));
            let repeated = pick(random, &["", "", "\"r\":1,"]);
            format!(
                "{{\"a\":{first},{repeated}\"b\": {second}, \"o\":{{{repeated}\"x\":[1, {{}}],\"r\":2}},\"r\":2}}\n"
            )
        };
        let input = String::from_iter((0..12).map(|_| line(&mut random)));
        let generated = generate::program(&mut random);
        let (mode, program) = PROGRAMS.get(seed as usize % 25).copied().unwrap_or((Mode::Split, &generated));
        let style = Style { sort_keys: random.u32(..4) == 0, ..Style::default() };
        let (is_lenient, skips) = (random.u32(..4) == 0, random.u32(..4) == 0);
        let on_malformed = if skips { OnMalformed::Skip } else { OnMalformed::Fail };
        let settings = || Settings {
            reading: Reading { is_lenient, on_malformed, ..Reading::default() },
            encoding: Some(Encoding { style, ..Encoding::default() }),
            max_outputs: 1000,
            ..Settings::default()
        };
        let [skimmed, whole] =
            [Settings { from: chunked(JSON, 100), threads: Some(1), ..settings() }, settings()].map(|settings| {
                let done = run(mode, program, input.as_bytes(), settings);
                (String::from_utf8(done.output).unwrap(), done.reports)
            });
        assert_eq!(skimmed, whole, "seed {seed}: {program}\n{input}");
    }
}
