//! Skimming against the full index, with every width of vector that this processor has.

use jstage::format::{Encoding, JSON, OnMalformed, Reading};
use jstage::stage::Mode;
use jstage::stream::Settings;
use jstage::value::MAX_DEPTH;
use jstage::value::print::Style;

use crate::chunked::chunked;
use crate::generate::{self, pick};
use crate::skimmed::assert_skims_as_indexed;
use crate::{run, seeded};

#[test]
fn a_skim_accepts_just_what_the_index_does() {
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
        // What comes first moves the rest across the ends of blocks, and of batches of them.
        let mut text = format!("[\"{}\"]\n", "x".repeat(random.usize(..64) + 8050 * random.usize(..2)));
        let start = text.len();
        for _ in 0..random.usize(1..4) {
            let (scalar, numbers) =
                (generate::value(&mut random, 0), [(); 3].map(|()| pick(&mut random, &NUMBERS)).join(","));
            let line = format!(
                "{{\"a\":{{\"b\":{scalar},\"n\":[{numbers}]}},\"b\":[{{\"a\":{}}},[],true],\"c\":{{}}}}",
                generate::message(&mut random, 2)
            );
            text += &match random.u32(..4) {
                0 => line.replace(",\"", ", \"").replace("\":", "\": "),
                1 => line.replace("},\"", "\n  } ,\n\t\"").replace("\":[", "\" :\r\n[ "),
                _ => line,
            };
            text += pick(&mut random, &["\n", "\r\n", "\n\n"]);
        }
        accepted += u32::from(assert_skims_as_indexed(b"", text.as_bytes(), &format!("seed {seed}")));
        for _ in 0..12 {
            let (mut damaged, position) = (text.clone().into_bytes(), random.usize(start - 1..text.len()));
            match random.u32(..5) {
                0 => damaged.truncate(position),
                1 => damaged[position] = random.u8(..),
                2 => drop(damaged.remove(position)),
                3 => drop(damaged.splice(position..=position, pick(&mut random, &INSERTED).bytes())),
                _ => drop(damaged.splice(position..position, pick(&mut random, &INSERTED).bytes())),
            }
            assert_skims_as_indexed(text.as_bytes(), &damaged, &format!("seed {seed}"));
        }
    }
    assert!(accepted > 100, "only {accepted} texts were skimmed");
}

/// Where there are many, they are checked a block at a time.
#[test]
fn dense_escapes_are_judged_as_the_index_judges_them() {
    const USUAL: [&str; 9] = [r"\\", r"\\", r#"\""#, r"\n", r"\t", r"\b", "u", "é", "0a"];
    const RESPELT: [&str; 3] = [r"\/", r"\u00e9", r"\uD83D\ude00"];
    const FAULTS: [&str; 9] = ["\\", "\"", r"\x", r"\u12", r"\u00g0", r"\U0041", "\\\n", "\t", r"\é"];
    for (seed, mut random) in seeded(16) {
        let has_other_spellings = random.bool();
        let mut string = |most: usize| {
            String::from_iter((0..random.usize(..most)).map(|_| match has_other_spellings && random.u32(..5) == 0 {
                true => pick(&mut random, &RESPELT),
                false => pick(&mut random, &USUAL),
            }))
        };
        let text = String::from_iter((0..24).map(|_| {
            format!(
                "{{\"a\":{{\"b\":\"{}\",\"n\":[\"{}\",\"{}\"]}},\"c\":\"{}\"}}\n",
                string(80),
                string(3),
                string(3),
                string(300)
            )
        }));
        assert!(assert_skims_as_indexed(b"", text.as_bytes(), &format!("seed {seed}")));
        for _ in 0..8 {
            // The end of a block, or of a batch of them, is where a fault could slip through.
            let position =
                ([64 * random.usize(1..64), 8192][random.usize(..2)] + random.usize(..8) - 6).min(text.len());
            let position = if random.bool() { position } else { random.usize(..text.len()) };
            let mut damaged = text.clone().into_bytes();
            damaged.splice(position..position, pick(&mut random, &FAULTS).bytes());
            assert_skims_as_indexed(b"", &damaged, &format!("seed {seed}"));
        }
    }
}

#[test]
fn containers_that_differ_too_much_are_left_to_the_index() {
    let messages = |inner: &dyn Fn(usize) -> String| {
        String::from_iter((0..110).map(|number| format!("{{\"a\":{{\"b\":{0},\"x\":{0}}},\"c\":1}}\n", inner(number))))
    };
    let texts = [
        messages(&|number| format!("{{\"id{number}\": [{number},\n2]}}")),
        messages(&|number| if number % 9 == 8 { "null".into() } else { format!("{{\"k{number}\":{{}}}}") }),
        messages(&|number| format!("{{\"\\u0061\":{number},\"a\":2}}")),
        messages(&|number| format!("{{\"a\":{}1}}", " ".repeat(12 * number))),
        messages(&|number| format!("{{\"{}\":1}}", "long".repeat(300 * (number % 2)))),
        messages(&|number| if number == 20 { "[".repeat(130) + &"]".repeat(130) } else { "[]".into() }),
        String::from_iter((0..110).map(|number| format!("{{\"top{number}\":1}}\n"))),
    ];
    for (number, text) in texts.iter().enumerate() {
        assert!(assert_skims_as_indexed(b"", text.as_bytes(), &format!("text {number}")));
    }
    let too_deep = format!("{{\"a\":{}{}}}", "[".repeat(MAX_DEPTH), "]".repeat(MAX_DEPTH));
    assert!(!assert_skims_as_indexed(b"", too_deep.as_bytes(), "too deep"));
}

/// Each pair of keys has been seen before, in messages that repeat none.
#[test]
fn a_key_may_be_repeated_by_gaps_that_are_all_known() {
    let earlier = br#"{"a":{"b":1,"n":2}} {"a":{"n":1,"b":2}}"#;
    assert!(assert_skims_as_indexed(earlier, br#"{"a":{"b":1,"n":2,"b":3}}"#, "repeated"));
}

/// The first chunk of an input is never skimmed, and a small input is one chunk.
#[test]
fn a_program_cannot_tell_that_its_messages_were_skimmed() {
    const PROGRAMS: [(Mode, &str); 13] = [
        (Mode::Transform, ".o.y = .r | del(.a)"),
        (Mode::Transform, ".o + . | .r |= . * 10000000000000000"),
        (Mode::Transform, "{a_rather_long_name_1, a_rather_long_name_2, a_middle_name, b_middle_name}"),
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
    const LONG_NAMES: &str = r#""a_rather_lung_name_1":0,"a_rather_long_name_1":1,"a_middle_nama":2,"a_middle_name":3"#;
    for (seed, mut random) in seeded(300) {
        // Messages with no repeated key and no unusual spelling have short cuts of their own.
        let is_usual = random.bool();
        let line = |random: &mut fastrand::Rng| {
            let [first, second] = [(); 2].map(|()| match is_usual {
                true => pick(random, &["{\"b\":\"x\\n\",\"a\":1.50}", "[{\"a\":1}, 2]", "null", "{\"b\":[]}"]).into(),
                false => generate::message(random, 2),
            });
            let repeated = if is_usual { "" } else { pick(random, &["", "", "\"r\":1,"]) };
            format!(
                "{{\"a\":{first},{repeated}\"b\": {second}, \"o\":{{{repeated}\"x\":[1, {{}}],\"r\":2}},\"r\":2,{LONG_NAMES}}}\n"
            )
        };
        let input = String::from_iter((0..12).map(|_| line(&mut random)));
        let generated = generate::program(&mut random);
        let (mode, program) = PROGRAMS.get(seed as usize % 25).copied().unwrap_or((Mode::Split, &generated));
        let [sort_keys, pretty, canonical] = [6, 4, 2].map(|odds| random.u32(..odds) == 0);
        let style = Style { sort_keys, pretty, canonical, respells_numbers: canonical, ..Style::default() };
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
