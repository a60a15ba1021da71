//! What the interpreter and the netlist simulator have in common.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use sigweave_ir::{Bits, Diagnostic, Loc, Name};

use crate::words::Span;
use crate::{Row, Values};

/// The code of the error for a design that never settles.
pub const OSCILLATION: &str = "oscillation";

/// How long one step of a stimulus lasts: a nanosecond.
pub const STEP_FEMTOSECONDS: u64 = 1_000_000;

/// After this many passes over a loop, a latch or a reset in it is taken to feed itself, and keeps
/// what it is given. Until then it keeps only what it is given in the end, and so no glitch.
pub(crate) const GLITCH_PASSES: u32 = 64;

/// How many passes a loop gets to settle, where `widest` bits may each feed the next.
pub(crate) fn pass_limit(widest: u32) -> u32 {
    1000 + 2 * widest.min(1 << 14)
}

pub type Outcome<T = ()> = Result<T, Box<Diagnostic>>;

/// A port of the top module, or of a black box inside it. It has at least one bit.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Pin {
    /// A black box's pin has the dotted path of its instance before its name.
    pub name: String,
    pub width: u32,
    /// What a black box gives is an input of the simulation, and what it takes is an output.
    pub black_box: bool,
}

/// For each of `wanted`, the pin of `offered` with its name. Namesakes pair off in order.
pub fn match_pins(wanted: &[Pin], offered: &[Pin]) -> Vec<Option<usize>> {
    let mut by_name: FxHashMap<(&str, u32), VecDeque<usize>> = FxHashMap::default();
    for (at, pin) in offered.iter().enumerate() {
        by_name.entry((&pin.name, pin.width)).or_default().push_back(at);
    }
    wanted.iter().map(|pin| by_name.get_mut(&(pin.name.as_str(), pin.width))?.pop_front()).collect()
}

/// An instance of a module.
#[derive(Clone, Copy, Debug)]
pub struct Scope {
    /// The top has none, and bears the name of its module.
    pub parent: Option<usize>,
    pub name: Name,
    pub module: Name,
}

/// A named signal of one instance.
#[derive(Clone, Debug)]
pub struct Signal {
    pub scope: usize,
    pub name: Name,
    pub width: u32,
    pub loc: Loc,
    /// Where its bits are kept. A netlist lacks those that nothing needs.
    pub(crate) runs: Vec<Run>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    /// The lowest bit, in the signal.
    pub low: u32,
    pub span: Span,
}

/// The instances, each after its parent, and their signals.
#[derive(Clone, Debug, Default)]
pub struct Hierarchy {
    pub scopes: Vec<Scope>,
    pub signals: Vec<Signal>,
}

/// Something that a design does besides changing its signals.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Event {
    Print(String),
    /// An assertion or an assumption that does not hold.
    Violation(Box<Diagnostic>),
    /// `$finish` or `$fatal`. No later step changes anything.
    Finish {
        success: bool,
    },
}

/// A design in simulation. Set its inputs, take a step, and read its outputs.
pub trait Simulator {
    fn inputs(&self) -> &[Pin];

    fn outputs(&self) -> &[Pin];

    /// Gives the input with this number a value for the next step. Inputs start at zero.
    fn set(&mut self, input: usize, value: &Bits);

    /// Sets each input that a table has a column for.
    fn set_row(&mut self, row: &Row) {
        row.inputs.iter().for_each(|&input| self.set(input, &row.values.get(input)));
    }

    /// Runs until nothing changes. The first step is the start-up, and holds no clock edge.
    fn step(&mut self) -> Outcome;

    /// The value that the input with this number has.
    fn input(&self, input: usize) -> Bits;

    /// The value of the output with this number.
    fn get(&self, output: usize) -> Bits;

    /// The values of all inputs, and then of all outputs.
    fn values(&self) -> Vec<Bits> {
        let inputs = (0..self.inputs().len()).map(|input| self.input(input));
        inputs.chain((0..self.outputs().len()).map(|output| self.get(output))).collect()
    }

    /// Gives `values` those of all pins.
    fn update(&self, values: &mut Values) {
        for (slot, value) in values.slots.iter().zip(self.values()) {
            values.words[slot.range()].copy_from_slice(value.words());
        }
    }

    /// Lists the named signals, and keeps their values up to date from now on.
    fn watch(&mut self) -> Hierarchy;

    /// The words that hold all values, for [`Signal::value`].
    fn memory(&self) -> &[u64];

    /// Hands over what has happened since the last call.
    fn take_events(&mut self) -> Vec<Event> {
        Vec::new()
    }
}

/// Goes on with `advance` for a while, and gives an error that names what keeps changing.
pub(crate) fn oscillation<S: Simulator>(
    simulator: &mut S,
    advance: fn(&mut S) -> Outcome,
) -> Box<Diagnostic> {
    let hierarchy = simulator.watch();
    let before = simulator.memory().to_vec();
    let outputs: Vec<Bits> = (0..simulator.outputs().len()).map(|at| simulator.get(at)).collect();
    let (mut unsettled, mut output) = (vec![0; before.len()], None);
    for _ in 0..16 {
        if let Err(error) = advance(simulator) {
            return error;
        }
        let changes = before.iter().zip(simulator.memory()).map(|(old, new)| old ^ new);
        unsettled.iter_mut().zip(changes).for_each(|(bits, changed)| *bits |= changed);
        output = output.or_else(|| (0..outputs.len()).find(|&at| simulator.get(at) != outputs[at]));
    }
    hierarchy.oscillation(&unsettled, output.map(|at| &simulator.outputs()[at]))
}

impl Signal {
    /// A 1 for each bit that the simulator has.
    pub(crate) fn present(&self) -> Bits {
        let mut present = Bits::zero(self.width);
        self.runs.iter().for_each(|run| present.set_slice(run.low, &Bits::ones(run.span.width)));
        present
    }

    /// The value in the simulator that listed this signal. Bits that it lacks are zero.
    pub fn value(&self, simulator: &dyn Simulator) -> Bits {
        let mut value = Bits::zero(self.width);
        for run in &self.runs {
            value.set_slice(run.low, &run.span.read(simulator.memory()));
        }
        value
    }
}

/// The names of the instances below the top that lead to `scope`, and then `name`, with dots.
pub(crate) fn dotted(scopes: &[Scope], scope: usize, name: &str) -> String {
    let ancestors = std::iter::successors(Some(&scopes[scope]), |s| Some(&scopes[s.parent?]));
    let mut names = vec![name];
    names.extend(ancestors.filter(|s| s.parent.is_some()).map(|s| s.name.as_str()));
    names.reverse();
    names.join(".")
}

impl Hierarchy {
    /// The signal's name as seen from the top.
    pub fn path(&self, signal: &Signal) -> String {
        dotted(&self.scopes, signal.scope, &signal.name)
    }

    /// The error for a design in which the bits that are set in `unsettled` keep changing.
    fn oscillation(&self, unsettled: &[u64], output: Option<&Pin>) -> Box<Diagnostic> {
        let changes = |run: &Run| !run.span.read(unsettled).is_zero();
        // An instance's signal is more likely in the loop than the ports that it reaches.
        let found = self.signals.iter().rfind(|signal| signal.runs.iter().any(changes));
        let error = match found {
            Some(signal) => {
                let message = format!("`{}` oscillates: it never settles", self.path(signal));
                Diagnostic::error(OSCILLATION, signal.loc, message)
                    .in_module(self.scopes[signal.scope].module)
                    .on_signal(signal.name, [])
            }
            None => {
                let name =
                    output.map_or("a value with no name".into(), |pin| format!("`{}`", pin.name));
                Diagnostic::error(
                    OSCILLATION,
                    Loc::NONE,
                    format!("{name} oscillates: it never settles"),
                )
                .in_module(self.scopes[0].module)
            }
        };
        Box::new(error.with_help("`sigweave check` finds the combinational loops"))
    }
}
