//! Identifiers, numbers, strings and lists, spelled so that every tool's lexer takes them.

use std::borrow::Cow;
use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use sigweave_ir::Bits;

/// Those of SystemVerilog and of Icarus too, since many flows read every file that way.
static KEYWORDS: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| include_str!("keywords.txt").split_whitespace().collect());

/// Lexers limit the length of a number, and Verilator that of a line.
const WIDEST_NUMBER: u32 = 256;
const LIST_COLUMNS: usize = 88;

pub(super) fn identifier(name: &str) -> Cow<'_, str> {
    let is_simple = name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$');
    if is_simple && !KEYWORDS.contains(name) { name.into() } else { format!("\\{name} ").into() }
}

pub(super) fn number(bits: &Bits) -> String {
    match bits.width() {
        1 => format!("1'b{bits}"),
        width if bits.significant_width() <= 8 => format!("{width}'d{bits}"),
        width @ ..=WIDEST_NUMBER => format!("{width}'h{bits:x}"),
        width => {
            let lows = (0..width).step_by(WIDEST_NUMBER as usize).rev();
            braces(lows.map(|low| number(&bits.slice(low.into(), WIDEST_NUMBER.min(width - low)))))
        }
    }
}

pub(super) fn string(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b'"' | b'\\' => format!("\\{}", char::from(byte)),
        b' '..=b'~' if byte != b'`' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.bytes().map(escape).collect::<String>())
}

/// The range in a declaration, with the space after it.
pub(super) fn range(width: u32) -> String {
    if width == 1 { String::new() } else { format!("[{}:0] ", width - 1) }
}

/// What picks `width` bits from `low` up out of a vector of `whole` bits.
pub(super) fn select(whole: u32, low: u32, width: u32) -> String {
    match width {
        _ if width == whole => String::new(),
        1 => format!("[{low}]"),
        _ => format!("[{}:{low}]", low + width - 1),
    }
}

/// A concatenation of `items`, the first of them highest.
pub(super) fn braces(items: impl IntoIterator<Item = String>) -> String {
    let (mut text, mut column) = (String::from("{"), 0);
    for item in items {
        if column > 0 && column + item.len() > LIST_COLUMNS {
            text.push_str(",\n      ");
            column = 0;
        } else if column > 0 {
            text.push_str(", ");
        }
        text.push_str(&item);
        column += item.len() + 2;
    }
    text + "}"
}
