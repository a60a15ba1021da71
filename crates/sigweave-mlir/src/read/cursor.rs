//! Punctuation, words, numbers and strings. Which token comes next depends on the context, as in
//! `4xi8` and `0ns`, so the reader asks for the one it wants.

use std::borrow::Cow;

use sigweave_ir::{Diagnostic, Limits, Name};

use super::token::{Token, line_end, string_end, suffix_end, token, unquote, word_end};
use super::{Reader, Result};

impl<'a> Reader<'a> {
    #[inline]
    pub(super) fn bytes(&self) -> &'a [u8] {
        self.text.as_bytes()
    }

    /// The next byte, or zero at the end.
    #[inline]
    pub(super) fn peek(&self) -> u8 {
        self.bytes().get(self.at).copied().unwrap_or(0)
    }

    /// Moves to the first token at or after `at`.
    #[inline]
    pub(super) fn advance(&mut self, mut at: usize) {
        let bytes = self.bytes();
        loop {
            match bytes.get(at) {
                Some(b' ' | b'\n' | b'\r' | b'\t') => at += 1,
                Some(b'/') if bytes.get(at + 1) == Some(&b'/') => at = line_end(bytes, at),
                _ => break,
            }
        }
        self.at = at;
    }

    /// Moves past the text up to `end`, and gives it.
    #[inline]
    pub(super) fn take(&mut self, end: usize) -> &'a str {
        let taken = &self.text[self.at..end];
        self.advance(end);
        taken
    }

    /// Reads at another place, and comes back.
    pub(super) fn read_at<T>(&mut self, at: usize, read: impl FnOnce(&mut Self) -> T) -> T {
        let back = self.at;
        self.advance(at);
        let result = read(self);
        self.at = back;
        result
    }

    #[inline]
    pub(super) fn eat(&mut self, mark: u8) -> bool {
        let found = self.peek() == mark;
        if found {
            self.advance(self.at + 1);
        }
        found
    }

    #[inline]
    pub(super) fn expect(&mut self, mark: u8) -> Result<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.expected_mark(mark)) }
    }

    #[cold]
    fn expected_mark(&self, mark: u8) -> Box<Diagnostic> {
        self.expected(&format!("`{}`", char::from(mark)))
    }

    #[cold]
    pub(super) fn expected(&self, what: &str) -> Box<Diagnostic> {
        let found = match token(self.text, self.at) {
            (Token::End, _) => "the end of the file".to_owned(),
            (Token::Mark(b'"'), _) => "a string that is not closed".to_owned(),
            (_, end) => {
                let start = self.text[self.at..end].chars().take(40);
                let shown = start.map(|c| if c.is_control() { '\u{fffd}' } else { c });
                format!("`{}`", shown.collect::<String>())
            }
        };
        self.syntax_error(self.at, format!("expected {what}, found {found}"))
    }

    /// Moves past `text`, whatever follows it.
    #[inline]
    pub(super) fn eat_text(&mut self, text: &str) -> bool {
        let found = self.bytes()[self.at..].starts_with(text.as_bytes());
        if found {
            self.advance(self.at + text.len());
        }
        found
    }

    pub(super) fn expect_arrow(&mut self) -> Result<()> {
        if self.eat_text("->") { Ok(()) } else { Err(self.expected("`->`")) }
    }

    #[inline]
    pub(super) fn at_keyword(&self, keyword: &str) -> bool {
        let end = self.at + keyword.len();
        self.bytes()[self.at..].starts_with(keyword.as_bytes())
            && word_end(self.bytes(), end) == end
    }

    #[inline]
    pub(super) fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.at_keyword(keyword) && self.eat_text(keyword)
    }

    #[inline]
    pub(super) fn expect_keyword(&mut self, keyword: &str) -> Result<()> {
        if self.eat_keyword(keyword) { Ok(()) } else { Err(self.expected(&format!("`{keyword}`"))) }
    }

    /// Reads one of the words in `choices`, and gives what it stands for.
    pub(super) fn choice<T: Copy>(&mut self, what: &str, choices: &[(&str, T)]) -> Result<T> {
        let end = word_end(self.bytes(), self.at);
        let found = choices.iter().find(|(word, _)| word.as_bytes() == &self.bytes()[self.at..end]);
        let &(_, meaning) = found.ok_or_else(|| self.expected(what))?;
        self.advance(end);
        Ok(meaning)
    }

    pub(super) fn word(&mut self, what: &str) -> Result<&'a str> {
        match word_end(self.bytes(), self.at) {
            end if end > self.at => Ok(self.take(end)),
            _ => Err(self.expected(what)),
        }
    }

    /// The name after `prefix`, such as `%` or `^`.
    #[inline]
    pub(super) fn prefixed(&mut self, prefix: u8, what: &str) -> Result<&'a str> {
        if self.peek() == prefix {
            let end = suffix_end(self.bytes(), self.at + 1);
            if end > self.at + 1 {
                self.at += 1;
                return Ok(self.take(end));
            }
        }
        Err(self.expected(what))
    }

    /// A decimal number. Letters may follow it at once.
    #[inline]
    pub(super) fn number(&mut self) -> Result<u64> {
        let (mut end, mut value) = (self.at, 0u64);
        while let Some(digit @ b'0'..=b'9') = self.bytes().get(end) {
            value = value.saturating_mul(10).saturating_add((digit - b'0').into());
            end += 1;
        }
        if end == self.at {
            return Err(self.expected("a number"));
        }
        self.advance(end);
        Ok(value)
    }

    pub(super) fn small_number(&mut self) -> Result<u32> {
        let start = self.at;
        let too_big = || format!("the number is past the limit of {}", u32::MAX);
        self.number()?.try_into().map_err(|_| self.past_limit(start, too_big()))
    }

    pub(super) fn string(&mut self) -> Result<Cow<'a, str>> {
        let start = self.at;
        let end = (self.peek() == b'"').then(|| string_end(self.bytes(), start)).flatten();
        let quoted = self.take(end.ok_or_else(|| self.expected("a string"))?);
        unquote(quoted).ok_or_else(|| self.syntax_error(start, "the string has an unknown escape"))
    }

    pub(super) fn word_or_string(&mut self) -> Result<Cow<'a, str>> {
        if self.peek() == b'"' { self.string() } else { Ok(self.word("a name")?.into()) }
    }

    /// A word or a string, interned.
    pub(super) fn name(&mut self) -> Result<Name> {
        Ok(Name::from(&self.word_or_string()?))
    }

    /// `@name` or `@"name"`
    pub(super) fn symbol(&mut self) -> Result<Name> {
        if self.bytes()[self.at..].starts_with(b"@\"") {
            self.at += 1;
            return self.name();
        }
        Ok(self.prefixed(b'@', "a symbol such as `@name`")?.into())
    }

    /// Items between `open` and `close`, with commas between them.
    pub(super) fn list(
        &mut self,
        [open, close]: &[u8; 2],
        mut item: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.expect(*open)?;
        if self.eat(*close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if !self.eat(b',') {
                return self.expect(*close);
            }
        }
    }

    pub(super) fn collect<T>(
        &mut self,
        brackets: &[u8; 2],
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.list(brackets, |reader| item(reader).map(|item| items.push(item)))?;
        Ok(items)
    }

    /// The end of the bracketed text that opens at `start`.
    pub(super) fn group_end(&self, start: usize) -> Result<usize> {
        let bytes = self.bytes();
        let (mut at, mut depth) = (start, 0);
        while let Some(&byte) = bytes.get(at) {
            at += 1;
            match byte {
                b'<' | b'[' | b'(' | b'{' if depth > Limits::NESTING => {
                    return Err(self.too_deep(at - 1));
                }
                b'<' | b'[' | b'(' | b'{' => depth += 1,
                b'>' | b']' | b')' | b'}' if depth <= 1 => return Ok(at),
                b'>' | b']' | b')' | b'}' => depth -= 1,
                b'"' | b'/' | b'-' => match token(self.text, at - 1) {
                    (Token::Mark(b'"'), _) => {
                        return Err(self.syntax_error(at - 1, "this string is not closed"));
                    }
                    (_, end) => at = end,
                },
                _ => {}
            }
        }
        Err(self.syntax_error(start, "this bracket is not closed before the end of the file"))
    }

    /// Moves past bracketed text, if the next mark is `open`.
    pub(super) fn skip_group(&mut self, open: u8) -> Result<()> {
        if self.peek() == open {
            self.advance(self.group_end(self.at)?);
        }
        Ok(())
    }
}
