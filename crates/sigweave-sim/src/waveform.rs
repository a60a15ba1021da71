//! Waveforms, as a value change dump.

use std::io;

use rustc_hash::FxHashSet;
use sigweave_ir::Bits;
use vcd::{IdCode, SimulationCommand, TimescaleUnit, Value, VarType};

use crate::{Hierarchy, Signal, Simulator};

/// Wider signals are memories, which would fill the file at each write.
pub const MAX_WAVEFORM_BITS: u32 = 4096;

enum Source {
    Input(usize),
    Output(usize),
    /// With a 1 for each of its bits that the simulator has. The others are shown as `x`.
    Signal(Bits, Signal),
}

/// Writes the ports and the named signals of a simulation.
pub struct Waveform<W: io::Write> {
    writer: vcd::Writer<W>,
    /// Each with the value that was last written.
    traces: Vec<(Source, IdCode, Option<Bits>)>,
    /// The names that the open scope has used.
    taken: FxHashSet<String>,
}

impl<W: io::Write> Waveform<W> {
    /// Writes the header.
    pub fn new(out: W, simulator: &mut dyn Simulator) -> io::Result<Waveform<W>> {
        let Hierarchy { scopes, signals } = simulator.watch();
        let (mut children, mut members) =
            (vec![Vec::new(); scopes.len()], vec![Vec::new(); scopes.len()]);
        for (scope, parent) in
            scopes.iter().enumerate().filter_map(|(at, scope)| Some((at, scope.parent?)))
        {
            children[parent].push(scope);
        }
        signals.into_iter().for_each(|signal| members[signal.scope].push(signal));
        let mut waveform = Waveform {
            writer: vcd::Writer::new(out),
            traces: Vec::new(),
            taken: FxHashSet::default(),
        };
        waveform.writer.timescale(1, TimescaleUnit::FS)?;
        let mut stack = vec![Some((0, waveform.unique(&scopes[0].name)))];
        while let Some(entry) = stack.pop() {
            let Some((scope, name)) = entry else {
                waveform.writer.upscope()?;
                continue;
            };
            waveform.writer.add_module(&name)?;
            waveform.taken.clear();
            let ports =
                if scope == 0 { waveform.declare_ports(simulator)? } else { FxHashSet::default() };
            for signal in std::mem::take(&mut members[scope]) {
                if !ports.contains(signal.name.as_str()) {
                    waveform.declare(
                        &signal.name.clone(),
                        signal.width,
                        Source::Signal(signal.present(), signal),
                    )?;
                }
            }
            let inner: Vec<_> = children[scope]
                .iter()
                .map(|&child| Some((child, waveform.unique(&scopes[child].name))))
                .collect();
            stack.extend([None].into_iter().chain(inner.into_iter().rev()));
        }
        waveform.writer.enddefinitions()?;
        Ok(waveform)
    }

    /// The name as the format can hold it, which ends a name at white space and starts commands with `$`.
    fn unique(&mut self, name: &str) -> String {
        let mut name: String = name
            .chars()
            .map(|c| if c.is_whitespace() || c.is_control() { '_' } else { c })
            .collect();
        name = name.replace("$end", "_end");
        if name.is_empty() || name.starts_with('$') {
            name.insert(0, '_');
        }
        while !self.taken.insert(name.clone()) {
            name = format!("{name}_{}", self.taken.len());
        }
        name
    }

    fn declare_ports<'s>(
        &mut self,
        simulator: &'s dyn Simulator,
    ) -> io::Result<FxHashSet<&'s str>> {
        let inputs = simulator.inputs().iter().zip((0..).map(Source::Input));
        let outputs = simulator.outputs().iter().zip((0..).map(Source::Output));
        let declare = |(pin, source): (&'s crate::Pin, _)| {
            self.declare(&pin.name, pin.width, source).map(|()| pin.name.as_str())
        };
        inputs.chain(outputs).map(declare).collect()
    }

    fn declare(&mut self, name: &str, width: u32, source: Source) -> io::Result<()> {
        if width <= MAX_WAVEFORM_BITS || !matches!(source, Source::Signal(..)) {
            let name = self.unique(name);
            let code = self.writer.add_var(VarType::Wire, width, &name, None)?;
            self.traces.push((source, code, None));
        }
        Ok(())
    }

    /// Writes what has changed. Times must not go down.
    pub fn sample(&mut self, femtoseconds: u64, simulator: &dyn Simulator) -> io::Result<()> {
        self.writer.timestamp(femtoseconds)?;
        let first = self.traces.first().is_some_and(|trace| trace.2.is_none());
        if first {
            self.writer.begin(SimulationCommand::Dumpvars)?;
        }
        for (source, code, last) in &mut self.traces {
            let value = match source {
                Source::Input(input) => simulator.input(*input),
                Source::Output(output) => simulator.get(*output),
                Source::Signal(_, signal) => signal.value(simulator),
            };
            if last.as_ref() == Some(&value) {
                continue;
            }
            let (present, digits) = match &*source {
                Source::Signal(present, _) if !present.is_ones() => (Some(present), value.width()),
                _ => (None, value.significant_width().max(1)),
            };
            let bit = |at| match present {
                Some(present) if !present.bit(at) => Value::X,
                _ => Value::from(value.bit(at)),
            };
            match value.width() {
                1 => self.writer.change_scalar(*code, bit(0))?,
                _ => self.writer.change_vector(*code, (0..digits).rev().map(bit))?,
            }
            *last = Some(value);
        }
        if first { self.writer.end() } else { Ok(()) }
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
