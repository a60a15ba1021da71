//! Two-state simulation: an interpreter of the IR, and a simulator of netlists.
//!
//! The [`Interpreter`] is the oracle of the lowering, and so shares nothing with it but the IR.

mod compute;
mod interpreter;
mod simulator;
mod stimulus;
mod table;
mod wakes;
mod words;

pub use interpreter::{Interpreter, Mode, NoFiles, Program};
pub use simulator::{
    Event, Hierarchy, OSCILLATION, Outcome, Pin, STEP_FEMTOSECONDS, Scope, Signal, Simulator,
};
pub use stimulus::{Purpose, Special, Stimulus};
pub use table::{Row, TableError, TableReader, TableWriter, table_value};
