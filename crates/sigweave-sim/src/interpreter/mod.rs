//! The event-driven interpreter of the IR.
//!
//! Each unit is compiled once, to tasks over a frame of words. A step lets continuous drives and
//! level-sensitive processes settle, runs every triggered process with its writes held back,
//! commits those in the order of the text, and starts over until nothing changes.

mod code;
mod compile;
mod elaborate;
mod execute;
mod program;
mod schedule;
mod selection;
mod sensitivity;
mod settle;
mod store;
mod text;
mod wakes;
mod work;

use sigweave_ir::{Bits, Diagnostic, Loc, MemoryFiles, MemoryLoad, Name};

use self::code::{Code, Role};
use self::elaborate::{Elaboration, Pins, Terminal, connect};
use self::execute::{Calls, Machine, Runner};
pub use self::program::{Mode, Program};
use self::schedule::Process;
use self::settle::Changes;
use crate::simulator::{Run, pass_limit};
use crate::words::Patch;
use crate::{Event, Hierarchy, Outcome, Pin, STEP_FEMTOSECONDS, Signal, Simulator};

/// For designs that load no memory from a file.
pub struct NoFiles;

impl MemoryFiles for NoFiles {
    fn load(&self, load: &MemoryLoad) -> Outcome<Bits> {
        let message = format!("cannot read `{}`: this simulation has no files", load.file);
        Err(Diagnostic::error(sigweave_ir::code::MEMORY_FILE, load.loc, message).into())
    }
}

/// One simulation of a [`Program`].
pub struct Interpreter<'p> {
    machine: Machine<'p>,
    frames: Vec<(&'p Code, u32)>,
    inputs: Pins,
    outputs: Pins,
    /// The first `settling` of them settle, and each of the others has a process.
    runners: Vec<Runner<'p>>,
    settling: u32,
    processes: Vec<Process<'p>>,
    /// The stack that the tasks which settle share, since none of them waits inside a call.
    calls: Calls<'p>,
    changes: Changes,
    /// The writes of this round's processes.
    writes: Vec<Patch>,
    /// The non-blocking writes of `initial` blocks, which wait until all of those have run.
    late_writes: Vec<Patch>,
    events: Vec<Event>,
    pass_limit: u32,
    /// The last role whose tasks have begun.
    begun: Role,
    started: bool,
    finished: bool,
    cut_short: bool,
}

impl<'p> Interpreter<'p> {
    /// A simulation of `top`, which is one of the program's tops or a module inside one.
    pub fn new(
        program: &'p Program<'p>,
        top: Name,
        files: &'p dyn MemoryFiles,
    ) -> Outcome<Interpreter<'p>> {
        let Elaboration { scopes, frames, mut runners, inputs, outputs, globals, memory } =
            Elaboration::new(program, program.find(top, Loc::NONE)?)?;
        let store = connect(&mut runners, memory)?;
        let settling = runners.partition_point(|runner| runner.task.role.settles());
        let written = runners[..settling].iter().flat_map(|runner| &runner.task.writes);
        let machine = Machine {
            program,
            files,
            store,
            scopes,
            globals,
            spare_frames: vec![Vec::new(); program.units.len()],
            texts: Default::default(),
            events: Vec::new(),
            work: 0,
            now: 0,
            agenda: Default::default(),
        };
        Ok(Interpreter {
            machine,
            frames,
            inputs,
            outputs,
            pass_limit: pass_limit(written.map(|span| span.width).max().unwrap_or(0)),
            processes: runners[settling..].iter().map(|_| Process::default()).collect(),
            runners,
            settling: settling as u32,
            calls: Calls::new(),
            changes: Changes::new(settling),
            writes: Vec::new(),
            late_writes: Vec::new(),
            events: Vec::new(),
            begun: Role::Logic,
            started: false,
            finished: false,
            cut_short: false,
        })
    }

    /// Runs a test bench through the next time at which something happens, and gives that time in
    /// femtoseconds. Gives `None` once it has finished or has nothing left to do.
    pub fn advance(&mut self) -> Outcome<Option<u64>> {
        let time = if std::mem::replace(&mut self.started, true) {
            self.next_time()
        } else {
            self.start_up()?;
            Some(0)
        };
        time.map(|time| self.run_time(time).map(|()| time)).transpose()
    }

    /// Ends the simulation by running its `final` blocks.
    pub fn finish(&mut self) -> Outcome {
        self.finished = true;
        self.run_finals()
    }

    /// Whether `output` is a reference, whose bits may be driven from either side.
    pub(crate) fn is_reference(&self, output: usize) -> bool {
        matches!(self.outputs.terminals[output], Terminal::Behind(_))
    }

    /// Whether a process has taken a path that no run completes, such as the one after `$fatal`.
    /// Hardware may do anything from then on.
    pub fn was_cut_short(&self) -> bool {
        self.cut_short
    }
}

impl Simulator for Interpreter<'_> {
    fn inputs(&self) -> &[Pin] {
        &self.inputs.pins
    }

    fn outputs(&self) -> &[Pin] {
        &self.outputs.pins
    }

    fn set(&mut self, input: usize, value: &Bits) {
        let span = self.inputs.terminals[input].span(&self.machine.store.memory);
        span.patches_to(value).for_each(|patch| self.machine.store.publish(patch));
    }

    fn step(&mut self) -> Outcome {
        let end = self.machine.now.saturating_add(STEP_FEMTOSECONDS);
        if !std::mem::replace(&mut self.started, true) {
            self.start_up()?;
        } else if !self.finished {
            self.run_until_still()?;
        }
        while let Some(time) = self.next_time().filter(|&time| time < end) {
            self.run_time(time)?;
        }
        self.machine.now = end;
        Ok(())
    }

    fn input(&self, input: usize) -> Bits {
        self.inputs.terminals[input].span(self.memory()).read(self.memory())
    }

    fn get(&self, output: usize) -> Bits {
        let value = self.outputs.terminals[output].span(self.memory()).read(self.memory());
        value.resize(self.outputs.pins[output].width, false)
    }

    fn watch(&mut self) -> Hierarchy {
        let mut signals = Vec::new();
        for (scope, &(code, frame)) in self.frames.iter().enumerate() {
            signals.extend(code.signals.iter().map(|named| {
                let runs = vec![Run { low: 0, span: named.slot.span().in_frame(frame) }];
                Signal { scope, name: named.name, width: named.slot.width, loc: named.loc, runs }
            }));
        }
        Hierarchy { scopes: self.machine.scopes.clone(), signals }
    }

    fn memory(&self) -> &[u64] {
        &self.machine.store.memory
    }

    fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }
}

fn past_limit(loc: Loc, message: String) -> Box<Diagnostic> {
    Diagnostic::error(sigweave_ir::code::LIMIT, loc, message).into()
}
