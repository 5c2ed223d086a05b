//! YAML that fails because it is still a template.

use crate::format::item::Malformed;

/// Blames an unquoted `{{` on the line of the fault, or on the one before, since the parser may notice it only there.
pub fn explain(text: &str, fault: Malformed) -> Malformed {
    let Some(position) = fault.position else { return fault };
    let end = text[position..].find('\n').map_or(text.len(), |rest| position + rest);
    let lines = text[..end].rsplit('\n').filter(|line| !line.trim_ascii().is_empty()).take(2);
    let starts_node =
        |before: &str| before.trim_ascii_end().chars().next_back().is_none_or(|last| ":-[,".contains(last));
    let template = lines.filter_map(|line| {
        let (start, _) = line.match_indices("{{").find(|&(start, _)| starts_node(&line[..start]))?;
        let is_quoted = line[..start].matches(['"', '\'']).count() % 2 == 1 || line[..start].contains('#');
        (!is_quoted).then(|| line.as_ptr().addr() - text.as_ptr().addr() + start)
    });
    template.last().map_or(fault, |position| Malformed {
        hint: Some("render it first, as `helm template` does, or put the value in quotes"),
        ..Malformed::new("this {{ }} is a template that was not rendered", position)
    })
}
