//! Source locations. Of a fused, named or call-site location, the first place in a file counts.

use sigweave_ir::{Loc, Name, Span};

use super::outline::Alias;
use super::token::suffix_end;
use super::{Reader, Result};

impl Reader<'_> {
    /// Reads `loc(...)` if it is next, as the origin of what stands at `loc`.
    #[inline]
    pub(super) fn origin(&mut self, loc: Loc) -> Result<()> {
        if self.at_keyword("loc")
            && let Some(span) = self.location()?
        {
            self.contents.origins.push((loc, span));
        }
        Ok(())
    }

    /// `loc(...)`, or an alias of one.
    pub(super) fn location(&mut self) -> Result<Option<Span>> {
        if self.peek() == b'#' {
            return self.place();
        }
        self.expect_keyword("loc")?;
        self.place_in_parentheses()
    }

    fn place_in_parentheses(&mut self) -> Result<Option<Span>> {
        self.expect(b'(')?;
        let span = self.place()?;
        self.expect(b')')?;
        Ok(span)
    }

    fn place(&mut self) -> Result<Option<Span>> {
        if self.peek() != b'#' {
            return self.nested(Self::spelled_place);
        }
        let end = suffix_end(self.bytes(), self.at + 1);
        let Some(&Alias::Location(span)) = self.aliases.get(&self.text[self.at..end]) else {
            return Err(self.expected("a location, or an alias that is defined as one"));
        };
        self.advance(end);
        Ok(span)
    }

    fn spelled_place(&mut self) -> Result<Option<Span>> {
        if self.eat_keyword("unknown") {
            Ok(None)
        } else if self.eat_keyword("fused") {
            self.skip_group(b'<')?;
            let mut first = None;
            self.list(b"[]", |reader| reader.place().map(|span| first = first.or(span)))?;
            Ok(first)
        } else if self.eat_keyword("callsite") {
            self.expect(b'(')?;
            let callee = self.place()?;
            self.expect_keyword("at")?;
            let caller = self.place()?;
            self.expect(b')')?;
            Ok(callee.or(caller))
        } else {
            let name = self.string()?;
            match self.peek() {
                b':' => self.span(&name),
                b'(' => self.place_in_parentheses(),
                _ => Ok(None),
            }
        }
    }

    /// `:1`, `:1:2`, `:1:2 to :5` or `:1:2 to 3:4`. Line 0 is no place.
    fn span(&mut self, file: &str) -> Result<Option<Span>> {
        if self.last_origin_file != file {
            self.last_origin_file = Name::from(file);
        }
        self.expect(b':')?;
        let line = self.small_number()?;
        let column = if self.eat(b':') { self.small_number()?.max(1) } else { 1 };
        let (mut end_line, mut end_column) = (line, column);
        if self.eat_keyword("to") {
            if self.peek() != b':' {
                end_line = self.small_number()?;
            }
            self.expect(b':')?;
            end_column = self.small_number()?;
        }
        let file = self.last_origin_file;
        Ok((line > 0).then_some(Span { file, line, column, end_line, end_column }))
    }
}
