//! How a comparison came out.

use sigweave_ir::Bits;
use sigweave_sim::Pin;

use crate::Kind;

/// How a comparison came out.
#[derive(Clone, Debug)]
pub enum Verdict {
    /// Proved: from the start values, every sequence of inputs gives the same outputs.
    Equivalent,
    /// The tops differ in the name, direction or width of a port.
    DifferentPorts,
    /// These vectors lead to an output that differs.
    Different(Counterexample),
    /// There is neither a proof nor a counterexample.
    NotProven(Doubt),
}

/// Steps from the start values, in the last of which an output differs.
#[derive(Clone, Debug)]
pub struct Counterexample {
    /// The inputs, and then the outputs.
    pub pins: Vec<Pin>,
    /// For each step, the value of each pin in the old design.
    pub steps: Vec<Vec<Bits>>,
    /// The first output that differs.
    pub output: String,
    /// Its value in the old design.
    pub old: Bits,
    /// Its value in the new design.
    pub new: Bits,
}

/// What is known of two designs that were neither proved equivalent nor shown to differ.
#[derive(Clone, Debug, Default)]
pub struct Doubt {
    /// Outputs first, then the state that has no proved counterpart.
    pub open: Vec<Open>,
    /// The steps of random simulation that were run.
    pub steps: u64,
    /// The clock cycles from the start that bounded model checking covered.
    pub cycles: u32,
    /// What else stood in the way, such as a limit.
    pub notes: Vec<String>,
}

/// Something that a proof did not cover.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Open {
    pub kind: Kind,
    /// Its path from the top.
    pub name: String,
}

impl Open {
    pub(crate) fn new(kind: Kind, name: &str) -> Open {
        Open { kind, name: name.to_owned() }
    }
}

impl Doubt {
    pub(crate) fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}
