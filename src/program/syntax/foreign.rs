//! Syntax from other languages, and how jq says the same.

/// `rest` starts with the token that the parser did not expect.
pub fn advice(before: &str, rest: &str) -> Option<&'static str> {
    let is_word = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let follows_field = before.ends_with(is_word) && before.trim_end_matches(is_word).ends_with('.');
    Some(match rest.as_bytes() {
        _ if rest.starts_with(['\'', '“', '”', '‘', '’']) => "jq strings take straight double quotes: \"text\"",
        [b'&', b'&', ..] => "jq writes `&&` as `and`",
        [b'|', ..] if before.ends_with('|') => "jq writes `||` as `or`, and a default value as `//`",
        [b'=', ..] if before.ends_with('=') => "jq compares with `==` and `!=`",
        [b'!', ..] => "jq negates with `| not`, as in `(.a | not)`",
        [b'$', b'.' | b'[', ..] => "jq paths start at `.`, without JsonPath's `$`",
        [b'*', b']', ..] => "jq writes `[*]` as `[]`",
        [b'.', b'0'..=b'9', ..] if follows_field => {
            "an index goes in brackets, `.a[0]`, and such a key in quotes, `.a.\"0\"`"
        }
        [b'(', ..] if follows_field => {
            "jq has no methods: pipe the value into a function, as in `.name | ascii_upcase`"
        }
        [b'i', b'n', b' ' | b'[' | b'(', ..] => "to test for one of several values, write `(.a | IN(1, 2))`",
        _ if before.trim_end().ends_with(" ?") && rest.contains(':') => {
            "jq writes `a ? b : c` as `if a then b else c end`"
        }
        _ => return None,
    })
}
