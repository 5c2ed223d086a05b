//! Holding a skim of some text equal to its full index.

use std::rc::Rc;

use fearless_simd::Level;
use jstage::value::print::{self, Style};
use jstage::value::{Demand, Document, Value};

/// Every width of vector that this processor has.
fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let narrower = [best.as_avx2().map(Level::Avx2), best.as_sse4_2().map(Level::Sse4_2)];
    #[cfg(not(target_arch = "x86_64"))]
    let narrower = [None];
    [best, Level::baseline()].into_iter().chain(narrower.into_iter().flatten()).collect()
}

/// What `demand` lets a program see of a value.
fn seen(value: &Value, demand: &Demand) -> String {
    let mut text = Vec::new();
    print::write(value, Style::default(), &mut text).unwrap();
    let children = match &demand.each {
        Some(each) => Vec::from_iter(
            value.entries().into_iter().flatten().map(|(key, child)| format!("{key} {}", seen(&child, each))),
        ),
        None => Vec::from_iter(demand.members.iter().filter_map(|(name, inner)| Some(seen(&value.get(name)?, inner)))),
    };
    format!("{} {:?} {:?} {children:?}", String::from_utf8_lossy(&text), value.as_number(), value.as_str())
}

/// Returns whether the text could be skimmed.
pub fn assert_skims_as_indexed(text: &[u8], context: &str) -> bool {
    let member = Demand::of_member;
    let demands = [
        member(b"a", member(b"b", Demand::WHOLE).and(member(b"n", Demand::of_each(Demand::default()))))
            .and(member(b"c", Demand::COPIED)),
        Demand::of_each(Demand::of_each(member(b"a", Demand::WHOLE))),
    ];
    let verdicts = levels().into_iter().zip(demands.iter().cycle()).map(|(level, demand)| {
        let (mut document, mut found) = (Document::default(), Vec::new());
        document.load(text.to_vec(), text.len());
        let Some(breaks) = document.skim_at(level, demand, &mut found) else { return false };
        let (document, shown) = (Rc::new(document), String::from_utf8_lossy(text));
        let skimmed = Vec::from_iter(found.iter().map(|&(node, _)| seen(&document.value(node), demand)));
        let lines = text.split(|byte| b"\r\n".contains(byte)).filter(|line| !line.is_empty());
        let parse =
            |line| Value::parse(line).unwrap_or_else(|fault| panic!("{context}: accepted {fault:?} in {shown}"));
        assert_eq!(skimmed, Vec::from_iter(lines.map(|line| seen(&parse(line), demand))), "{context}: {shown}");
        assert_eq!(breaks, text.iter().filter(|&&byte| byte == b'\n').count(), "{context}");
        true
    });
    let verdicts = Vec::from_iter(verdicts);
    assert!(verdicts.iter().all(|&verdict| verdict == verdicts[0]), "{context}: the widths disagree");
    verdicts[0]
}
