//! Symbolic evaluation of the code in one module.
//!
//! The evaluator runs regions on their control flow graphs, and computes nets where an interpreter
//! would compute numbers. Constants fold as they are built, so calls inline and loops unroll as a
//! matter of course. What a run did is the state of its last path: for each run of bits that it wrote,
//! an enable and a value.

mod control;
mod loops;
mod merge;
mod observer;
mod operations;
mod outer;
mod outside;
mod paths;
mod schedule;
mod steps;
mod storage;
mod usage;
mod values;

use std::rc::Rc;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use sigweave_ir::{Assertion, Body, Diagnostic, Loc, Name, RegionId, Unit, UnitKind, Value, code};
use sigweave_logic::{Graph, Leaf, Net, Prover};

pub(crate) use control::Exit;
pub(crate) use observer::Observer;
pub(crate) use paths::{Arrival, Path, Paths};
pub(crate) use schedule::Schedule;
pub(crate) use storage::{LoggedWrite, Timing};
pub(crate) use usage::{Usages, preset};
pub(crate) use values::{Handle, Root, Source, Variable, VariableData};

use crate::Options;
use crate::symbolic::{Segments, Slot};
use values::Held;

/// Why some code is not hardware.
pub(crate) type Refusal = Box<Diagnostic>;

pub(crate) fn refusal(loc: Loc, reason: impl Into<String>) -> Refusal {
    Box::new(Diagnostic::error(code::UNSYNTHESIZABLE, loc, reason))
}

/// The functions, coroutines and global signals of a design, by name.
pub(crate) type Shared<'a> = FxHashMap<Name, &'a Unit>;

/// When the code that is being evaluated runs.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Mode {
    /// Once, when signals have their start values.
    StartUp,
    /// Whenever something that it reads changes.
    Level,
    /// On an edge.
    Clocked,
    /// Never: it is the module's own logic, which is being looked through.
    Outer,
}

/// An assertion that a run met.
#[derive(Clone)]
pub(crate) struct MetAssertion {
    pub(crate) loc: Loc,
    pub(crate) assertion: Assertion,
    pub(crate) condition: Net,
    pub(crate) enable: Net,
    /// The assertion's own clock.
    pub(crate) clock: Option<Net>,
}

/// The values of one call, or of the module.
struct Frame<'a> {
    unit: &'a Unit,
    values: SecondaryMap<Value, Held>,
}

pub(crate) struct Evaluator<'a> {
    pub(crate) graph: Graph,
    pub(crate) prover: Prover,
    pub(crate) usages: Usages,
    pub(crate) sources: PrimaryMap<Leaf, Source>,
    pub(crate) variables: PrimaryMap<Variable, VariableData>,
    /// The nets that the module's own operations compute already.
    pub(crate) outer_values: SecondaryMap<Net, Option<Value>>,
    /// What start-up code has written so far.
    pub(crate) start_state: Segments,
    /// Where start-up code gave each variable a start value.
    pub(crate) start_locs: FxHashMap<Variable, Loc>,
    /// The references to other modules' signals that are taken to be apart, each with the read that relies on it.
    pub(crate) apart: IndexMap<[Root; 2], Loc, FxBuildHasher>,
    pub(crate) options: &'a Options<'a>,
    pub(crate) observer: Option<Observer>,
    shared: &'a Shared<'a>,
    handles: FxHashMap<Handle, Net>,
    roots: FxHashMap<Root, Variable>,
    schedules: FxHashMap<(Name, RegionId), Rc<Schedule>>,
    /// The module's frame, and then the calls in progress.
    frames: Vec<Frame<'a>>,

    // The run in progress.
    pub(crate) mode: Mode,
    pub(crate) paths: Paths,
    pub(crate) path: Path,
    /// Writes that may become ports of a memory, in order. Their enables include their paths.
    pub(crate) log: FxHashMap<Slot, Vec<LoggedWrite>>,
    pub(crate) assertions: Vec<MetAssertion>,
    /// Where each variable was first written.
    pub(crate) write_locs: FxHashMap<Variable, Loc>,
    /// The signals of other modules that have had a blocking write.
    assigned_outside: Vec<Variable>,
    /// What belongs in `apart` once its first signal is assigned again. Until then, logic settles to the same.
    apart_if_reassigned: Vec<([Root; 2], Loc)>,
    /// The variables of `Signal` operations that last across a wait.
    pub(crate) lasting_locals: FxHashMap<Value, Variable>,
    steps: u64,
    /// The work of the graph when the run began.
    earlier_work: u64,
    /// A write that was left out because it would reach too many words.
    pub(crate) overrun: Option<Loc>,
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(module: &'a Unit, shared: &'a Shared, options: &'a Options) -> Evaluator<'a> {
        Evaluator {
            graph: Graph::with_capacity(module.body.ops.len() / 2),
            prover: Prover::default(),
            usages: Usages::of(&module.body),
            sources: PrimaryMap::new(),
            variables: PrimaryMap::new(),
            outer_values: SecondaryMap::new(),
            start_state: Segments::default(),
            start_locs: FxHashMap::default(),
            apart: IndexMap::default(),
            options,
            observer: None,
            shared,
            handles: FxHashMap::default(),
            roots: FxHashMap::default(),
            schedules: FxHashMap::default(),
            frames: vec![Frame {
                unit: module,
                values: SecondaryMap::with_capacity(module.body.values.len()),
            }],
            mode: Mode::Level,
            paths: Paths::default(),
            path: Path::default(),
            log: FxHashMap::default(),
            assertions: Vec::new(),
            write_locs: FxHashMap::default(),
            assigned_outside: Vec::new(),
            apart_if_reassigned: Vec::new(),
            lasting_locals: FxHashMap::default(),
            steps: 0,
            earlier_work: 0,
            overrun: None,
        }
    }

    pub(crate) fn module(&self) -> &'a Unit {
        self.frames[0].unit
    }

    /// Whether a call can drive a signal that it is not given.
    pub(crate) fn has_globals(&self) -> bool {
        self.shared.values().any(|unit| unit.kind == UnitKind::GlobalSignal)
    }

    /// The body of the code that is running.
    pub(crate) fn body(&self) -> &'a Body {
        &self.frames[self.frames.len() - 1].unit.body
    }

    /// Starts a run, dropping whatever an earlier one left.
    pub(crate) fn begin(&mut self, mode: Mode) {
        let state =
            if mode == Mode::StartUp { self.start_state.clone() } else { Segments::default() };
        self.frames.truncate(1);
        self.mode = mode;
        self.path = self.paths.restart(state);
        self.log = FxHashMap::default();
        self.write_locs = FxHashMap::default();
        self.assertions.clear();
        self.assigned_outside.clear();
        self.apart_if_reassigned.clear();
        (self.steps, self.earlier_work) = (0, self.graph.work());
        self.observer.iter_mut().for_each(Observer::begin_run);
    }
}
