//! Vector tables: CSV with a header of port names, and a row for each step.

use std::{fmt, io};

use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use sigweave_ir::Bits;

use crate::{Pin, Simulator};

/// Why a table cannot be used.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct TableError {
    /// Counts from 1 at the header, as a spreadsheet does.
    pub row: u64,
    pub message: String,
}

/// One step of a table. Pins are given by their numbers in the simulator.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Row {
    pub number: u64,
    pub inputs: Vec<(usize, Bits)>,
    pub expected: Vec<(usize, Bits)>,
}

#[derive(Clone, Copy)]
enum Column {
    Input(usize),
    Output(usize),
}

/// Reads a table a row at a time.
pub struct TableReader<'t> {
    text: &'t [u8],
    reader: csv::Reader<&'t [u8]>,
    record: csv::ByteRecord,
    /// `None` for a column with no name.
    columns: Vec<Option<(Column, Pin)>>,
}

impl fmt::Display for TableError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "row {}: {}", self.row, self.message)
    }
}

impl std::error::Error for TableError {}

impl<'t> TableReader<'t> {
    /// Reads the header, which must name every input of the top module. Where an input and an
    /// output share a name, its first column is the input.
    pub fn new(text: &'t [u8], simulator: &dyn Simulator) -> Result<TableReader<'t>, TableError> {
        let reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(text);
        let mut table =
            TableReader { text, reader, record: Default::default(), columns: Vec::new() };
        let Some(row) = table.next_record(true)? else {
            return Err(TableError {
                row: 1,
                message: "the table has no header of port names".into(),
            });
        };
        let fail = |message| TableError { row, message };
        let inputs =
            simulator.inputs().iter().enumerate().map(|(at, pin)| (Column::Input(at), pin));
        let outputs =
            simulator.outputs().iter().enumerate().map(|(at, pin)| (Column::Output(at), pin));
        let mut unused: FxHashMap<&str, Vec<(Column, &Pin)>> = FxHashMap::default();
        for (column, pin) in inputs.chain(outputs).rev() {
            unused.entry(&pin.name).or_default().push((column, pin));
        }
        for name in &table.record {
            let name =
                str::from_utf8(name).map_err(|_| fail("the table is not UTF-8 text".into()))?;
            let name = if unused.contains_key(name) { name } else { name.trim() };
            table.columns.push(match unused.get_mut(name).map(Vec::pop) {
                Some(Some((column, pin))) => Some((column, pin.clone())),
                Some(None) => return Err(fail(format!("`{name}` has more than one column"))),
                None if name.is_empty() => None,
                None => return Err(fail(unknown_port(name))),
            });
        }
        let is_input = |(column, _): &(Column, &Pin)| matches!(column, Column::Input(_));
        let lacking = |pin: &&Pin| !pin.black_box && unused[pin.name.as_str()].iter().any(is_input);
        match simulator.inputs().iter().find(lacking) {
            Some(pin) => Err(fail(format!("the input `{}` has no column", pin.name))),
            None => Ok(table),
        }
    }

    /// Reads a record, and gives its row.
    fn next_record(&mut self, skip_empty: bool) -> Result<Option<u64>, TableError> {
        loop {
            // The reader stands before the line ends that it has yet to skip.
            let at = self.reader.position();
            let blank =
                self.text[at.byte() as usize..].iter().take_while(|byte| b"\r\n".contains(byte));
            let row = at.line() + blank.filter(|&&byte| byte == b'\n').count() as u64;
            let read = self.reader.read_byte_record(&mut self.record);
            let found = read.map_err(|error| TableError { row, message: error.to_string() })?;
            if !(found && skip_empty && self.record.iter().all(|cell| cell.trim_ascii().is_empty()))
            {
                return Ok(found.then_some(row));
            }
        }
    }

    fn row(&self, number: u64) -> Result<Row, String> {
        let named = self.columns.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        if self.record.len() < named {
            return Err(format!("it has {} values for {named} ports", self.record.len()));
        }
        let room = || Vec::with_capacity(named);
        let mut row = Row { number, inputs: room(), expected: room() };
        for (at, cell) in self.record.iter().map(<[u8]>::trim_ascii).enumerate() {
            match (self.columns.get(at).and_then(Option::as_ref), cell) {
                (None | Some((Column::Output(_), _)), []) => {}
                (None, _) => {
                    return Err(format!(
                        "`{}` is in a column that names no port",
                        String::from_utf8_lossy(cell)
                    ));
                }
                (Some((column, pin)), _) => {
                    let (list, number) = match *column {
                        Column::Input(input) => (&mut row.inputs, input),
                        Column::Output(output) => (&mut row.expected, output),
                    };
                    list.push((number, value(cell, pin.width).ok_or_else(|| unfit(cell, pin))?));
                }
            }
        }
        Ok(row)
    }
}

impl Iterator for TableReader<'_> {
    type Item = Result<Row, TableError>;

    fn next(&mut self) -> Option<Self::Item> {
        // With no input, a row of empty cells is a step that expects nothing.
        let has_inputs =
            self.columns.iter().any(|column| matches!(column, Some((Column::Input(_), _))));
        let row = self.next_record(has_inputs).transpose()?;
        Some(row.and_then(|row| self.row(row).map_err(|message| TableError { row, message })))
    }
}

fn unknown_port(name: &str) -> String {
    let separators = [(';', "semicolons"), ('\t', "tabs"), ('|', "bars")];
    match separators.iter().find(|(separator, _)| name.contains(*separator)) {
        Some((_, found)) => {
            format!("the columns are separated by {found}: save the table with commas")
        }
        None => format!("the top module has no port `{name}`: the first row must name its ports"),
    }
}

fn digits_and_radix(cell: &[u8]) -> (&[u8], u32) {
    match cell {
        [b'0', b'x' | b'X', digits @ ..] => (digits, 16),
        digits => (digits, 10),
    }
}

/// The value of each byte as a digit. What is no digit is too big for any radix.
const DIGITS: [u8; 256] = {
    let (mut values, mut byte) = ([u8::MAX; 256], 0);
    while byte < 128 {
        if let Some(digit) = (byte as u8 as char).to_digit(16) {
            values[byte] = digit as u8;
        }
        byte += 1;
    }
    values
};

fn is_number(digits: &[u8], radix: u32) -> bool {
    !digits.is_empty() && digits.iter().all(|&digit| u32::from(DIGITS[usize::from(digit)]) < radix)
}

/// The number in `cell`, if there is one and it fits.
#[inline]
fn value(cell: &[u8], width: u32) -> Option<Bits> {
    let (digits, radix) = digits_and_radix(cell);
    let word = |digits: &[u8]| {
        digits
            .iter()
            .fold(0, |sum, &digit| sum * u64::from(radix) + u64::from(DIGITS[usize::from(digit)]))
    };
    if !is_number(digits, radix) {
        return None;
    } else if digits.len() <= 16 {
        let word = word(digits);
        return (word.checked_shr(width).unwrap_or(0) == 0).then(|| Bits::from_u64(width, word));
    }
    let digits =
        &digits[digits.iter().position(|&digit| digit != b'0').unwrap_or(digits.len() - 1)..];
    // Every digit takes over three bits, so a longer number is not worth converting.
    let room = u32::try_from(digits.len()).ok().filter(|&count| count <= width / 3 + 1)? * 4;
    let bits = match radix {
        16 => Bits::from_words(room, digits.rchunks(16).map(word)),
        _ => Bits::from_biguint(room, &BigUint::parse_bytes(digits, radix)?),
    };
    (bits.significant_width() <= width).then(|| bits.resize(width, false))
}

/// Why `cell` has no value for `pin`.
#[cold]
fn unfit(cell: &[u8], Pin { name, width, .. }: &Pin) -> String {
    let ((digits, radix), text) = (digits_and_radix(cell), String::from_utf8_lossy(cell));
    if cell.is_empty() {
        format!("the input `{name}` has no value")
    } else if is_number(digits, radix) {
        format!(
            "{text} does not fit `{name}`, which has {width} {}",
            if *width == 1 { "bit" } else { "bits" }
        )
    } else {
        format!(
            "`{text}` is no value for `{name}`: write decimal digits, or hexadecimal after `0x`"
        )
    }
}

/// A value as a table has it: one decimal digit, or else hexadecimal.
pub fn table_value(value: &Bits) -> String {
    let mut text = Vec::new();
    spell(value, &mut text);
    String::from_utf8_lossy(&text).into_owned()
}

/// `std::fmt` would take longer over a trace than the simulation does.
#[inline]
fn spell(value: &Bits, text: &mut Vec<u8>) {
    let words = value.words();
    let words = &words[..words.iter().rposition(|&word| word != 0).map_or(0, |top| top + 1)];
    match *words {
        [] => text.push(b'0'),
        [digit @ ..10] => text.push(b'0' + digit as u8),
        [ref rest @ .., top] => {
            text.extend_from_slice(b"0x");
            let digits = |word: u64| -> [u8; 16] {
                std::array::from_fn(|at| b"0123456789abcdef"[(word >> (60 - 4 * at)) as usize & 15])
            };
            let unused = top.leading_zeros() / 4;
            text.extend_from_slice(&digits(top << (4 * unused)));
            text.truncate(text.len() - unused as usize);
            rest.iter().rev().for_each(|&word| text.extend_from_slice(&digits(word)));
        }
    }
}

/// Writes a table a row at a time.
pub struct TableWriter<W: io::Write> {
    out: W,
    line: Vec<u8>,
}

impl<W: io::Write> TableWriter<W> {
    pub fn new<'a>(
        mut out: W,
        pins: impl IntoIterator<Item = &'a Pin>,
    ) -> io::Result<TableWriter<W>> {
        let mut header = csv::Writer::from_writer(&mut out);
        header.write_record(pins.into_iter().map(|pin| &pin.name))?;
        header.into_inner().map_err(csv::IntoInnerError::into_error)?;
        Ok(TableWriter { out, line: Vec::new() })
    }

    /// Takes a value for each pin. Numbers need no quotes.
    pub fn row(&mut self, values: &[Bits]) -> io::Result<()> {
        self.line.clear();
        for value in values {
            spell(value, &mut self.line);
            self.line.push(b',');
        }
        self.line.pop();
        self.line.push(b'\n');
        self.out.write_all(&self.line)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.out.flush()
    }
}
