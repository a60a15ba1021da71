//! The structural checks: a file for each rule, with its entry in the manual.
//!
//! Rules see a design as it is written: what the lowering observed, and the netlist before it is
//! optimised. They work once for each module, and give plain diagnostics.

mod rule;
mod rules;
mod structure;
mod subject;

pub use rule::Rule;
pub use subject::{ClockHints, Drives, Reads, Subject};
