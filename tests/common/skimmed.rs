//! Holding a skim of some text equal to its full index.

use std::rc::Rc;

use fearless_simd::Level;
use jstage::value::print::{self, Style};
use jstage::value::{Demand, Document, Skimmer, Value};

/// Every width of vector that this processor has.
pub fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let narrower = [best.as_avx2().map(Level::Avx2), best.as_sse4_2().map(Level::Sse4_2)];
    #[cfg(not(target_arch = "x86_64"))]
    let narrower = [None];
    [best, Level::baseline()].into_iter().chain(narrower.into_iter().flatten()).collect()
}

/// What `demand` lets a program see of a value, and how that is then written.
fn seen(value: &Value, demand: &Demand, style: Style) -> String {
    let children = match demand.each.as_deref().or(demand.is_whole.then_some(demand)) {
        Some(each) => Vec::from_iter(
            value.entries().into_iter().flatten().map(|(key, child)| format!("{key} {}", seen(&child, each, style))),
        ),
        None => Vec::from_iter(
            demand.members.iter().filter_map(|(name, inner)| Some(seen(&value.get(name)?, inner, style))),
        ),
    };
    let mut text = Vec::new();
    print::write(value, style, &mut text).unwrap();
    format!("{} {:?} {:?} [{}]", String::from_utf8_lossy(&text), value.as_number(), value.as_str(), children.join(", "))
}

/// Skims `text` after the `earlier` one, whose gaps it then knows. Returns whether it could be skimmed.
pub fn assert_skims_as_indexed(earlier: &[u8], text: &[u8], context: &str) -> bool {
    let (member, shown) = (Demand::of_member, String::from_utf8_lossy(text));
    let demands = [
        member(b"a", member(b"b", Demand::WHOLE).and(member(b"n", Demand::of_each(Demand::default()))))
            .and(member(b"c", Demand::COPIED)),
        Demand::of_each(Demand::of_each(member(b"a", Demand::WHOLE))),
        Demand::WHOLE,
    ];
    let indexed = str::from_utf8(text).ok().and_then(|text| Document::slurp(text).ok());
    let indexed = indexed.map(|messages| Vec::from_iter(messages.elements().unwrap()));
    let indexed = indexed.filter(|messages| messages.iter().all(Value::is_container));
    for (level, demand) in levels().into_iter().cycle().zip(demands.iter().cycle().skip(text.len() % 3)).take(4) {
        let (mut document, mut skimmer) = (Document::default(), Skimmer::default());
        document.load(earlier.to_vec(), earlier.len());
        skimmer.skim_at(level, &mut document, demand);
        document.load(text.to_vec(), text.len());
        let lines = skimmer.skim_at(level, &mut document, demand);
        assert_eq!(lines.is_some(), indexed.is_some(), "{context}: {shown}");
        let (Some(lines), Some(indexed), document) = (lines, &indexed, Rc::new(document)) else { continue };
        let breaks = |text: &[u8]| text.iter().filter(|&&byte| byte == b'\n').count();
        assert_eq!((skimmer.messages.len(), lines.breaks), (indexed.len(), breaks(text)), "{context}: {shown}");
        for message in skimmer.messages {
            let range = document.range_of(message.node);
            let whole = Value::parse(&text[range.clone()]).unwrap();
            let as_jq = Style { respells_numbers: true, ..Style::CANONICAL };
            for style in [Style::default(), as_jq, Style { pretty: true, ..as_jq }] {
                let skimmed = seen(&document.value(message.node), demand, style);
                assert_eq!(skimmed, seen(&whole, demand, style), "{context}: {shown}");
            }
            assert_eq!(message.line as usize, breaks(&text[..range.start]), "{context}: {shown}");
        }
    }
    indexed.is_some()
}
