//! The input text, and places in it and in the HDL that it was compiled from.

use std::ops::Range;
use std::sync::OnceLock;

use crate::Name;

/// A place in the input text: a byte offset that runs through all files. [`Sources`] resolves it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default)]
pub struct Loc(u32);

impl Loc {
    /// For what has no place in any input.
    pub const NONE: Loc = Loc(0);

    /// `self`, or `other` if `self` is no place.
    pub fn or(self, other: Loc) -> Loc {
        if self == Loc::NONE { other } else { self }
    }
}

/// A stretch of a named file. Lines and columns count from 1, and the end column is exclusive.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Span {
    pub file: Name,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
}

/// Whether the byte at `at` is the last of a line end, which is LF, CRLF or CR.
pub fn ends_line(text: &[u8], at: usize) -> bool {
    text[at] == b'\n' || text[at] == b'\r' && text.get(at + 1) != Some(&b'\n')
}

#[derive(Debug)]
pub struct SourceFile {
    pub name: Name,
    pub text: String,
    start: u32,
    line_starts: OnceLock<Vec<u32>>,
}

impl SourceFile {
    /// The place of the byte at `offset` in this file.
    pub fn loc(&self, offset: usize) -> Loc {
        Loc(self.start + offset as u32)
    }

    /// The line that holds the byte at `offset`: its number, and its bytes without the line feed.
    pub fn line_at(&self, offset: usize) -> (u32, Range<usize>) {
        let starts = self.line_starts.get_or_init(|| {
            let ends = (0..self.text.len()).filter(|&at| ends_line(self.text.as_bytes(), at));
            let after_feeds = ends.map(|at| at as u32 + 1);
            std::iter::once(0).chain(after_feeds).collect()
        });
        let line = starts.partition_point(|&start| start as usize <= offset);
        let end = starts.get(line).map_or(self.text.len(), |&next| next as usize - 1);
        (line as u32, starts[line - 1] as usize..end)
    }
}

/// The input files of a design, and where each of their operations came from.
#[derive(Debug, Default)]
pub struct Sources {
    files: Vec<SourceFile>,
    /// Sorted by place.
    origins: Vec<(Loc, Span)>,
}

impl Sources {
    /// Adds a file. Gives `None` if the files together outgrow the 4 GiB that a [`Loc`] spans.
    pub fn add(&mut self, name: &str, text: String) -> Option<&SourceFile> {
        let start = self.files.last().map_or(1, |last| last.start + last.text.len() as u32 + 1);
        start.checked_add(u32::try_from(text.len() + 1).ok()?)?;
        let line_starts = OnceLock::new();
        self.files.push(SourceFile { name: name.into(), text, start, line_starts });
        self.files.last()
    }

    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    /// Records the HDL that the operations at these places were compiled from.
    pub fn add_origins(&mut self, origins: impl IntoIterator<Item = (Loc, Span)>) {
        self.origins.extend(origins);
        self.origins.sort_by_key(|&(loc, _)| loc);
    }

    /// The place in the HDL, where the input gives one.
    pub fn origin(&self, loc: Loc) -> Option<Span> {
        let found = self.origins.binary_search_by_key(&loc, |&(loc, _)| loc).ok()?;
        Some(self.origins[found].1)
    }

    /// The HDL file of each origin. Names repeat.
    pub fn origin_files(&self) -> impl Iterator<Item = Name> {
        self.origins.iter().map(|(_, span)| span.file)
    }

    /// The input file that holds `loc`, and the byte offset in it.
    pub fn locate(&self, loc: Loc) -> Option<(&SourceFile, usize)> {
        let file = self.files[..self.files.partition_point(|file| file.start <= loc.0)].last()?;
        Some((file, (loc.0 - file.start) as usize))
    }

    /// The place in the input text itself.
    pub fn input_span(&self, loc: Loc) -> Option<Span> {
        let (file, offset) = self.locate(loc)?;
        let (line, bytes) = file.line_at(offset);
        let column = file.text.get(bytes.start..offset)?.chars().count() as u32 + 1;
        Some(Span { file: file.name, line, column, end_line: line, end_column: column })
    }

    /// The place to show a user: in the HDL if that is known, else in the input.
    pub fn span(&self, loc: Loc) -> Option<Span> {
        self.origin(loc).or_else(|| self.input_span(loc))
    }
}
