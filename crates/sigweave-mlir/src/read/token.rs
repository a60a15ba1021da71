//! Tokens, for the text that is skipped or kept without being understood.

use std::borrow::Cow;

const WORD: u8 = 1;
const SUFFIX: u8 = 2;

const CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'$' | b'.' => WORD | SUFFIX,
            b'-' => SUFFIX,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Token {
    /// White space or a comment, but no line feed.
    Space,
    LineFeed,
    /// A keyword, a name or a number.
    Word,
    /// A name after `%`, `^`, `@`, `#` or `!`.
    Prefixed(u8),
    Text,
    Arrow,
    /// Any other character, by its first byte.
    Mark(u8),
    End,
}

#[inline]
fn run_end(bytes: &[u8], mut at: usize, class: u8) -> usize {
    while bytes.get(at).is_some_and(|&byte| CLASSES[usize::from(byte)] & class != 0) {
        at += 1;
    }
    at
}

/// The end of the keyword, name or number at `at`.
#[inline]
pub(super) fn word_end(bytes: &[u8], at: usize) -> usize {
    run_end(bytes, at, WORD)
}

/// The end of the name that follows a prefix such as `%`. It may hold a dash.
#[inline]
pub(super) fn suffix_end(bytes: &[u8], at: usize) -> usize {
    run_end(bytes, at, SUFFIX)
}

pub(super) fn line_end(bytes: &[u8], at: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &bytes[at..]).map_or(bytes.len(), |length| at + length)
}

/// The end of the string that opens at `at`, unless its line ends first.
pub(super) fn string_end(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at += 1;
        match bytes.get(at)? {
            b'"' => return Some(at + 1),
            b'\\' => at += 1,
            b'\n' | b'\r' => return None,
            _ => {}
        }
    }
}

/// The token at `at`, and where it ends.
pub(super) fn token(text: &str, at: usize) -> (Token, usize) {
    let bytes = text.as_bytes();
    let Some(&first) = bytes.get(at) else { return (Token::End, at) };
    match (first, bytes.get(at + 1)) {
        (b' ' | b'\t', _) | (b'\r', Some(b'\n')) => (Token::Space, at + 1),
        (b'/', Some(b'/')) => (Token::Space, line_end(bytes, at)),
        (b'\n' | b'\r', _) => (Token::LineFeed, at + 1),
        (b'-', Some(b'>')) => (Token::Arrow, at + 2),
        (b'-', Some(b'0'..=b'9')) => (Token::Word, word_end(bytes, at + 1)),
        (b'%' | b'^' | b'@' | b'#' | b'!', _) => {
            (Token::Prefixed(first), suffix_end(bytes, at + 1))
        }
        (b'"', _) => match string_end(bytes, at) {
            Some(end) => (Token::Text, end),
            None => (Token::Mark(first), line_end(bytes, at)),
        },
        _ if CLASSES[usize::from(first)] & WORD != 0 => (Token::Word, word_end(bytes, at)),
        _ => (Token::Mark(first), text.ceil_char_boundary(at + 1)),
    }
}

/// The tokens of `text` with their spellings, white space left out.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = (Token, &str)> + Clone {
    let mut at = 0;
    let next = move || {
        let (token, end) = token(text, at);
        let start = std::mem::replace(&mut at, end);
        (token != Token::End).then(|| (token, &text[start..end]))
    };
    std::iter::from_fn(next).filter(|(token, _)| !matches!(token, Token::Space | Token::LineFeed))
}

/// What a quoted string stands for, or `None` if it has an escape that MLIR lacks.
pub(super) fn unquote(quoted: &str) -> Option<Cow<'_, str>> {
    let inside = quoted.strip_prefix('"')?.strip_suffix('"')?;
    if !inside.contains('\\') {
        return Some(inside.into());
    }
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let mut bytes = inside.bytes();
    let mut plain = Vec::with_capacity(inside.len());
    while let Some(byte) = bytes.next() {
        plain.push(match byte {
            b'\\' => match bytes.next()? {
                b'n' => b'\n',
                b't' => b'\t',
                same @ (b'"' | b'\\') => same,
                high => (digit(high)? * 16 + digit(bytes.next()?)?) as u8,
            },
            _ => byte,
        });
    }
    Some(String::from_utf8_lossy(&plain).into_owned().into())
}
