//! How results are written, as the options and the terminal have it.

use std::io::IsTerminal;

use anyhow::{Result, ensure};

use super::arguments::StreamOptions;
use super::console::{Console, uses_color};
use crate::definition::Finding;
use crate::format::Encoding;
use crate::value::print::{Indent, Palette, Style};

pub fn encoding(stream: &StreamOptions) -> Result<Encoding> {
    let (format, raw) = (stream.to.unwrap_or_default(), stream.raw_output || stream.join_output || stream.raw_output0);
    ensure!(!raw || !format.is_binary(), "raw output does not go with --to {}", format.name());
    let color = !stream.monochrome_output
        && (stream.color_output || uses_color(stream.display.color, || std::io::stdout().is_terminal()));
    let is_jq = stream.invocation.is_jq();
    let style = Style {
        pretty: stream.asks_for_indentation() || (is_jq && !stream.compact_output),
        indent: stream.tab.then_some(Indent::Tab).or(stream.indent).unwrap_or_default(),
        sort_keys: stream.sort_keys,
        color,
        palette: color.then(|| palette(stream)).flatten(),
        canonical: is_jq,
        respells_numbers: is_jq,
        ascii: stream.ascii_output,
    };
    let terminator = if stream.raw_output0 { Some(0) } else { Some(b'\n').filter(|_| !stream.join_output) };
    Ok(Encoding { format, style, is_sequence: stream.seq, raw, terminator, ..Encoding::default() })
}

fn palette(stream: &StreamOptions) -> Option<&'static Palette> {
    let palette = Palette::parse(std::env::var_os("JQ_COLORS")?.to_string_lossy().into_owned().leak());
    if palette.is_none() {
        let note = Finding::note("JQ_COLORS is ignored: it must be colours such as 1;31, separated by colons");
        Console::standard(stream.display.color).finding(&note);
    }
    Some(Box::leak(Box::new(palette?)))
}
