//! Operations that are not logic: prints, assertions, memory files, and whatever is unknown.

use crate::{Bits, Diagnostic, Edge, Loc, Name, Type};

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Foreign {
    /// Such as `sim.proc.print`.
    pub name: Name,
    pub meaning: Meaning,
    pub syntax: Syntax,
}

/// How to write the operation again as it was read.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Syntax {
    /// The text that follows the name, cut at each operand: one piece more than there are operands.
    Custom(Vec<String>),
    /// The generic form, with the text of its properties.
    Generic { properties: Option<String> },
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Meaning {
    /// Nothing is known about it.
    Unknown,
    /// Computes a value for simulation or verification, and has no effect.
    Inert,
    /// Has an effect in simulation or debugging only, such as opening a file.
    SimulationOnly,
    /// A constant string, or a constant piece of a format.
    Text(Name),
    /// `[integer]`
    FormatInteger(IntegerFormat),
    /// `[integer]`, as one character.
    FormatCharacter,
    /// `[pieces...]` of text, joined.
    JoinText,
    /// `[integer]`, whose bytes are the characters, the highest first.
    IntegerToText,
    /// `[a, b]` of text. Tells what it gives if `a` comes before `b`, equals it, or comes after it.
    CompareText([bool; 3]),
    /// `[text]`, giving its number of bytes.
    TextLength,
    /// The path of the enclosing instance.
    InstancePath,
    /// `[format, stream?]`
    Print,
    /// Ends the simulation.
    Terminate { success: bool },
    /// `[property, enable?, clock?]`. The property is temporal unless it is an `i1`.
    Assertion(Assertion),
    /// `[file name, contents, start?, finish?, slice bounds?]`, giving the contents after the load.
    ReadMem(ReadMem),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Radix {
    Binary = 2,
    Octal = 8,
    Decimal = 10,
    Hexadecimal = 16,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct IntegerFormat {
    pub radix: Radix,
    pub signed: bool,
    pub upper_case: bool,
    pub left_aligned: bool,
    pub padding: char,
    /// The least number of characters. `None` is as many as the type's widest value takes.
    pub width: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum AssertionKind {
    Assert,
    Assume,
    Cover,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Assertion {
    pub kind: AssertionKind,
    pub has_enable: bool,
    /// The edge of the clock operand, if there is one.
    pub edge: Option<Edge>,
    pub label: Option<Name>,
}

/// `$readmemh` or `$readmemb`.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct ReadMem {
    pub radix: Radix,
    /// The declared lowest index of each unpacked dimension, outermost first.
    pub lows: Vec<i64>,
    /// Whether each dimension was declared from high to low.
    pub descending: Vec<bool>,
    /// Whether the last two operands bound a slice of the outermost dimension.
    pub has_slice: bool,
    /// The values that a word may have, if the words are of an enumeration.
    pub enum_values: Option<Vec<i64>>,
}

/// One run of a [`ReadMem`], with the values of its operands.
#[derive(Debug)]
pub struct MemoryLoad<'a> {
    pub how: &'a ReadMem,
    pub file: &'a str,
    /// The array's type.
    pub ty: Type,
    pub contents: &'a Bits,
    /// The operands that follow the contents.
    pub bounds: &'a [Bits],
    pub loc: Loc,
}

/// Finds and reads the files that memories are loaded from.
pub trait MemoryFiles: Sync {
    /// The array's contents after the load.
    fn load(&self, load: &MemoryLoad) -> Result<Bits, Box<Diagnostic>>;
}
