//! The writers: a netlist as Yosys JSON, and in the other formats.
//!
//! A writer chooses forms and does not optimise. The names and the forms are chosen in one place,
//! so that every format shows the same design.

mod core;
mod form;
mod json;
mod names;
mod parallel;
mod plan;
mod verilog;

pub use self::core::to_core;
pub use json::write_json;
pub use verilog::write_verilog;
