//! The index against serde_json.

use jstage::stage::to_serde;
use jstage::value::Value;
use jstage::value::print::{self, Style};

use crate::{generate, seeded};

fn assert_agrees(text: &[u8], seed: u64) {
    let shown = String::from_utf8_lossy(text);
    match (Value::parse(text), serde_json::from_slice::<serde_json::Value>(text)) {
        (Ok(ours), Ok(theirs)) => {
            assert_eq!(to_serde(&ours, 0).unwrap(), theirs, "seed {seed}: {shown}");
            for style in
                [Style::default(), Style::CANONICAL, Style { pretty: true, sort_keys: true, ..Style::default() }]
            {
                let mut printed = Vec::new();
                print::write(&ours, style, &mut printed).unwrap();
                assert_eq!(
                    serde_json::from_slice::<serde_json::Value>(&printed).unwrap(),
                    theirs,
                    "seed {seed}: {shown}"
                );
            }
        }
        // JSON allows numbers of any size and lone surrogates, which serde_json cannot hold.
        (Ok(_), Err(error)) => {
            let is_known =
                ["out of range", "surrogate", "hex escape"].iter().any(|known| error.to_string().contains(known));
            assert!(is_known, "seed {seed}: accepted {shown}: {error}");
        }
        (Err(fault), Ok(_)) => panic!("seed {seed}: refused {shown}: {fault:?}"),
        (Err(_), Err(_)) => {}
    }
}

#[test]
fn accepts_and_reads_what_serde_json_does() {
    const INSERTED: [&str; 20] = [
        "\"", "\\", ",", ":", "{", "}", "[", "]", "0", "7", "-", ".", "e", " ", "\n", "\t", "\0", "\\u00e9", "\\ud83d",
        "null",
    ];
    for (seed, mut random) in seeded(1500) {
        let value = generate::value(&mut random, 3);
        let text = if random.bool() { serde_json::to_vec(&value) } else { serde_json::to_vec_pretty(&value) }.unwrap();
        assert_agrees(&text, seed);
        for _ in 0..8 {
            let (mut damaged, position) = (text.clone(), random.usize(..text.len()));
            match random.u32(..4) {
                0 => damaged.truncate(position),
                1 => damaged[position] = random.u8(..),
                2 => drop(damaged.remove(position)),
                _ => drop(damaged.splice(position..position, generate::pick(&mut random, &INSERTED).bytes())),
            }
            assert_agrees(&damaged, seed);
        }
    }
}

#[test]
fn finds_the_last_of_each_key_in_wide_objects_and_after_long_gaps() {
    let long_key = "k".repeat(70_000);
    let members = String::from_iter((0..600).map(|number| format!("\"k{}\":{number},", number % 500)));
    let text = format!("{{{members}\"{long_key}\":1,\"\\u0061\"{0}:{0}2,\"b\":{0}3}}", " ".repeat(300));
    assert_agrees(text.as_bytes(), 0);
    let object = Value::parse(text.as_bytes()).unwrap();
    for number in 0..500usize {
        assert_eq!(object.get(format!("k{number}")), Some((if number < 100 { number + 500 } else { number }).into()));
    }
    assert_eq!([&long_key, "a", "b"].map(|key| object.get(key).unwrap().to_string()), ["1", "2", "3"]);
    assert_eq!(object.count(), Some(503));
}

#[test]
fn a_short_decimal_is_read_as_its_nearest_double() {
    for (seed, mut random) in seeded(5000) {
        let [whole, fraction] = [1, 0].map(|least| {
            let digits = random.u32(1..7);
            format!("{:01$}", random.u32(..10_u32.pow(digits)), (1 - least) * digits as usize)
        });
        let sign = generate::pick(&mut random, &["", "-"]);
        let text =
            format!("{sign}{whole}{}{fraction}", generate::pick(&mut random, &[".", ".", ".", "e", "e-", ".5e"]));
        let read = Value::parse(format!("[{text},1.5]").as_bytes()).unwrap().at(0).unwrap().as_f64().unwrap();
        assert_eq!(read.to_bits(), text.parse::<f64>().unwrap().to_bits(), "seed {seed}: {text}");
    }
}
