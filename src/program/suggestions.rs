//! What "did you mean" is made of.

use super::syntax::Span;

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |text: &str| text.to_lowercase().replace(['_', '-'], "");
    let scored =
        candidates.into_iter().map(|candidate| (strsim::osa_distance(&plain(word), &plain(candidate)), candidate));
    // No edit for up to three characters, one for up to six, and two beyond.
    let tolerance = word.chars().count().div_ceil(3).saturating_sub(1).min(2);
    scored
        .filter(|&(distance, candidate)| distance <= tolerance && candidate != word)
        .min()
        .map(|(_, candidate)| candidate)
}

pub fn replaced(text: &str, span: &Span, replacement: &str) -> String {
    [&text[..span.start], replacement, &text[span.end..]].concat()
}

/// A corrected program to suggest: all of it if it is short, and otherwise the new part alone.
pub fn spliced(text: &str, span: &Span, replacement: &str) -> String {
    let whole = replaced(text, span, replacement);
    if whole.len() > 120 || whole.trim().contains('\n') { replacement.into() } else { whole.trim().into() }
}
