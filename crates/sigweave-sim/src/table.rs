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
    record: csv::StringRecord,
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
            match self.reader.read_record(&mut self.record) {
                Ok(true) if skip_empty && self.record.iter().all(|cell| cell.trim().is_empty()) => {
                }
                Ok(found) => return Ok(found.then_some(row)),
                Err(_) => {
                    return Err(TableError { row, message: "the table is not UTF-8 text".into() });
                }
            }
        }
    }

    fn row(&self, number: u64) -> Result<Row, String> {
        let named = self.columns.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        if self.record.len() < named {
            return Err(format!("it has {} values for {named} ports", self.record.len()));
        }
        let mut row = Row { number, ..Row::default() };
        for (at, cell) in self.record.iter().map(str::trim).enumerate() {
            match (self.columns.get(at).and_then(Option::as_ref), cell) {
                (None | Some((Column::Output(_), _)), "") => {}
                (None, _) => return Err(format!("`{cell}` is in a column that names no port")),
                (Some((_, pin)), "") => {
                    return Err(format!("the input `{}` has no value", pin.name));
                }
                (Some((Column::Input(input), pin)), _) => {
                    row.inputs.push((*input, value(cell, pin)?))
                }
                (Some((Column::Output(output), pin)), _) => {
                    row.expected.push((*output, value(cell, pin)?))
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

fn value(cell: &str, pin: &Pin) -> Result<Bits, String> {
    let hexadecimal = cell.strip_prefix("0x").or_else(|| cell.strip_prefix("0X"));
    let (digits, radix) = hexadecimal.map_or((cell, 10), |digits| (digits, 16));
    let (name, width) = (&pin.name, pin.width);
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return Err(format!(
            "`{cell}` is no value for `{name}`: write decimal digits, or hexadecimal after `0x`"
        ));
    }
    let bits = match u64::from_str_radix(digits, radix) {
        Ok(small) => {
            (small.checked_shr(width).unwrap_or(0) == 0).then(|| Bits::from_u64(width, small))
        }
        // Every digit takes over three bits, so a longer number is not worth converting.
        Err(_) if digits.trim_start_matches('0').len() > width as usize / 3 + 1 => None,
        Err(_) => BigUint::parse_bytes(digits.as_bytes(), radix)
            .filter(|big| big.bits() <= width.into())
            .map(|big| Bits::from_biguint(width, &big)),
    };
    let unit = if width == 1 { "bit" } else { "bits" };
    bits.ok_or_else(|| format!("{cell} does not fit `{name}`, which has {width} {unit}"))
}

/// A value as a table has it: one decimal digit, or else hexadecimal.
pub fn table_value(value: &Bits) -> impl fmt::Display {
    fmt::from_fn(move |f| match value.to_u64() {
        Some(digit @ ..10) => write!(f, "{digit}"),
        _ => write!(f, "0x{value:x}"),
    })
}

/// Writes a table a row at a time.
pub struct TableWriter<W: io::Write> {
    writer: csv::Writer<W>,
    cell: Vec<u8>,
}

impl<W: io::Write> TableWriter<W> {
    pub fn new<'a>(out: W, pins: impl IntoIterator<Item = &'a Pin>) -> io::Result<TableWriter<W>> {
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(pins.into_iter().map(|pin| &pin.name))?;
        Ok(TableWriter { writer, cell: Vec::new() })
    }

    /// Takes a value for each pin.
    pub fn row(&mut self, values: impl IntoIterator<Item = Bits>) -> io::Result<()> {
        for value in values {
            self.cell.clear();
            io::Write::write_fmt(&mut self.cell, format_args!("{}", table_value(&value)))?;
            self.writer.write_field(&self.cell)?;
        }
        Ok(self.writer.write_record(None::<&[u8]>)?)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
