//! Vector tables: CSV with a header of port names, and a row for each step.

mod number;
mod read;
mod write;

pub use number::table_value;
pub use read::{Row, TableError, TableReader};
pub use write::{TableWriter, write_table};
