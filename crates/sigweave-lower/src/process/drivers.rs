//! Decides what each written run of bits becomes: a wire, a latch, a register or part of a memory.

use std::collections::BTreeMap;
use std::ops::Range;

use sigweave_ir::{Control, Diagnostic, Loc, OpKind, Start, Type, code};
use sigweave_logic::{Net, Substitution};
use sigweave_trace::describe;

use super::effects::Writes;
use super::memory::memory_ports;
use super::observe;
use super::plan::{Additions, Drive, Element, ElementKind, Plan};
use super::survey::{Behaviour, Survey};
use super::triggers::Clocking;
use crate::evaluate::{Evaluator, MetAssertion, Root, Source, Timing, Variable};
use crate::symbolic::{Piece, Segments, leaf_reads, overlap};
use crate::{Observation, Observed};

/// The writes of one process to a variable.
pub(super) type Writer<'b> = (Writes, Option<&'b Clocking>);

pub(super) fn plan(survey: Survey) -> (Plan, Vec<Diagnostic>, Vec<Observation>) {
    let Survey { evaluator, mut behaviours, results, errors, .. } = survey;
    let mut planner =
        Planner { evaluator, additions: Additions { results, ..Additions::default() }, errors };
    let mut writers: BTreeMap<Variable, Vec<Writer>> = BTreeMap::new();
    for Behaviour { effects, clocking } in &mut behaviours {
        let clocking = clocking.as_ref();
        effects.assertions.drain(..).for_each(|met| planner.add_assertion(met, clocking));
        for writes in effects.writes.drain(..) {
            writers.entry(writes.variable).or_default().push((writes, clocking));
        }
    }
    planner.add_starts(&writers);
    for (variable, writers) in writers {
        planner.add_drivers(variable, writers);
    }
    planner.add_register_starts();
    let Planner { mut evaluator, additions, mut errors } = planner;
    errors.extend(evaluator.overrun.map(|loc| {
        let message = format!(
            "this write reaches more words than the limit of {} steps allows",
            evaluator.options.limits.steps
        );
        Diagnostic::error(code::LIMIT, loc, message)
            .with_help("a large array should be a memory; `--step-limit` raises the limit")
    }));
    let observations = observe::finish(&mut evaluator);
    let Evaluator { graph, sources, variables, outer_values, usages, .. } = evaluator;
    (
        Plan { graph, sources, variables, outer_values, removed: usages.evaluated(), additions },
        errors,
        observations,
    )
}

/// A run of bits, and how it takes its values.
struct Run {
    piece: Piece,
    controls: Vec<Control<Net>>,
}

struct Planner<'a> {
    evaluator: Evaluator<'a>,
    additions: Additions,
    errors: Vec<Diagnostic>,
}

impl Planner<'_> {
    fn add_drivers(&mut self, variable: Variable, writers: Vec<Writer>) {
        let read = self.is_read(variable);
        // A temporary is written before each read, so it needs no state and conflicts with nothing.
        let temporary = !read && !self.evaluator.variables[variable].has_non_blocking_write;
        if temporary && (writers.len() > 1 || writers[0].1.is_some()) {
            return;
        }
        let start = self.evaluator.start_value(variable);
        if let Some(memory) = memory_ports(&mut self.evaluator, variable, &writers) {
            let (all, loc) = (0..self.evaluator.variables[variable].width(), writers[0].0.loc);
            let net = self.add_element(variable, all, memory, start, loc);
            return self.additions.drives.push(Drive { variable, low: 0, net, loc });
        }
        for (mut writes, clocking) in writers {
            self.evaluator.graph.locate(writes.loc);
            let runs = match clocking {
                Some(clocking) => self.clocked_runs(&mut writes, clocking),
                None => self.level_runs(&writes, read),
            };
            let mut outputs: Vec<Piece> = Vec::new();
            for Run { piece, controls } in self.join_alike(runs) {
                let Piece { low, enable, value: data } = piece;
                let bits = piece.bits(&self.evaluator.graph);
                if controls.is_empty() && clocking.is_some_and(|clocking| clocking.has_reset) {
                    self.evaluator.observe(
                        variable,
                        bits.clone().into(),
                        writes.loc,
                        Observed::Unreset,
                    );
                }
                let kind = match clocking {
                    Some(&Clocking { clock, edge, .. }) => {
                        ElementKind::Register { clock, edge, enable, data, controls }
                    }
                    None if enable != Net::TRUE => {
                        observe::latch(
                            &mut self.evaluator,
                            variable,
                            bits.clone(),
                            enable,
                            writes.loc,
                        );
                        ElementKind::Latch { enable, data }
                    }
                    None => {
                        outputs.push(piece);
                        continue;
                    }
                };
                outputs.push(Piece::always(
                    low,
                    self.add_element(variable, bits, kind, start, writes.loc),
                ));
            }
            let runs =
                outputs.into_iter().map(|piece| Run { piece, controls: Vec::new() }).collect();
            for Run { piece, .. } in self.join_alike(runs) {
                self.additions.drives.push(Drive {
                    variable,
                    low: piece.low,
                    net: piece.value,
                    loc: writes.loc,
                });
            }
        }
    }

    fn is_read(&self, variable: Variable) -> bool {
        let data = &self.evaluator.variables[variable];
        match data.root {
            Root::Signal(signal) => {
                data.is_read || self.evaluator.usages.signal(signal).read_outside
            }
            Root::Internal | Root::Local => data.is_read,
            Root::Foreign(_) | Root::Global(_) => true,
        }
    }

    /// Wires and latches. A latch is left out if nothing reads it.
    fn level_runs(&mut self, writes: &Writes, read: bool) -> Vec<Run> {
        let mut runs = Vec::new();
        for mut piece in self.evaluator.without_holds(writes.variable, &writes.pieces) {
            if piece.enable == Net::FALSE || (piece.enable != Net::TRUE && !read) {
                continue;
            }
            let holds = self.evaluator.graph.not(piece.enable);
            if self.evaluator.prover.is_never(&self.evaluator.graph, holds) {
                piece.enable = Net::TRUE;
            }
            runs.push(Run { piece, controls: Vec::new() });
        }
        runs
    }

    fn clocked_runs(&mut self, writes: &mut Writes, clocking: &Clocking) -> Vec<Run> {
        let expanded = (!writes.logged.is_empty()).then(|| {
            writes.expand_logged(&mut self.evaluator);
            clocking.substitutions_for(&mut self.evaluator, &writes.nets().collect::<Vec<_>>())
        });
        let cases = expanded.as_ref().unwrap_or(&clocking.substitutions);
        let runs = writes
            .pieces
            .iter()
            .map(|&piece| self.clocked_run(writes, piece, &clocking.controls, cases));
        runs.filter(|run| run.piece.enable != Net::FALSE || !run.controls.is_empty()).collect()
    }

    /// A control that does not assign the bits still keeps the later ones and the clock from them.
    fn clocked_run(
        &mut self,
        writes: &Writes,
        piece: Piece,
        actives: &[Net],
        cases: &[Substitution],
    ) -> Run {
        let under = |case: &Substitution| Piece {
            low: piece.low,
            enable: case.of(piece.enable),
            value: case.of(piece.value),
        };
        let (mut controls, mut blocked) = (Vec::new(), Net::FALSE);
        for (&active, case) in actives.iter().zip(cases) {
            let mut load = under(case);
            if load.enable != Net::FALSE && !self.evaluator.graph.is_constant(load.value) {
                if let [whole] = self.evaluator.without_holds(writes.variable, &[load])[..] {
                    load = whole;
                }
                load.value = self.checked_load(writes, load);
            }
            let graph = &mut self.evaluator.graph;
            if load.enable != Net::FALSE {
                let loads = graph.and(active, load.enable);
                controls.push(Control { active: graph.and_not(loads, blocked), value: load.value });
            }
            if load.enable != Net::TRUE {
                blocked = graph.or(blocked, active);
            }
        }
        let mut piece = under(&cases[actives.len()]);
        piece.enable = self.evaluator.graph.and_not(piece.enable, blocked);
        Run { piece, controls }
    }

    /// The value of an asynchronous load, or a fault if that feeds on the bits that it loads.
    fn checked_load(&mut self, writes: &Writes, load: Piece) -> Net {
        let (data, graph) = (&self.evaluator.variables[writes.variable], &self.evaluator.graph);
        let (roots, bits) = ([load.enable, load.value], load.bits(graph));
        let Some(current) = data.current.filter(|_| load.enable != Net::FALSE) else {
            return load.value;
        };
        let cone = graph.cone(roots, |net| net > current);
        if !leaf_reads(graph, &roots, &cone)
            .any(|(leaf, read)| leaf == current && overlap(&read, &bits).is_some())
        {
            return load.value;
        }
        let reason = "is computed from itself while an asynchronous reset is active";
        let error = self.error_about(writes.variable, bits.clone(), reason, writes.loc);
        let help = "give it a constant in the reset branch, or assign it only in the other branch";
        self.evaluator.fault(Type::int(bits.len() as u32), || error.with_help(help))
    }

    fn error_about(
        &self,
        variable: Variable,
        bits: Range<u32>,
        reason: &str,
        loc: Loc,
    ) -> Diagnostic {
        let data = &self.evaluator.variables[variable];
        let Some(name) = data.name else {
            return Diagnostic::error(
                code::UNSYNTHESIZABLE,
                loc,
                format!("a value of this process {reason}"),
            );
        };
        let message = format!("{} {reason}", describe(&name, data.ty, std::slice::from_ref(&bits)));
        Diagnostic::error(code::UNSYNTHESIZABLE, loc, message).on_signal(name, [bits])
    }

    /// Joins neighbours that have the same conditions.
    fn join_alike(&mut self, runs: Vec<Run>) -> Vec<Run> {
        if runs.len() < 2 {
            return runs;
        }
        let graph = &mut self.evaluator.graph;
        let actives =
            |run: &Run| run.controls.iter().map(|control| control.active).collect::<Vec<_>>();
        let alike = |a: &Run, b: &Run| {
            a.piece.bits(graph).end == b.piece.low
                && a.piece.enable == b.piece.enable
                && actives(a) == actives(b)
        };
        let groups: Vec<&[Run]> = runs.chunk_by(alike).collect();
        let join = |group: &[Run]| {
            let controls = group[0].controls.iter().enumerate().map(|(at, control)| Control {
                active: control.active,
                value: graph.concat(group.iter().map(|run| run.controls[at].value)),
            });
            let controls = controls.collect();
            let value = graph.concat(group.iter().map(|run| run.piece.value));
            Run { piece: Piece { value, ..group[0].piece }, controls }
        };
        groups.into_iter().map(join).collect()
    }

    /// Gives the element's output, or a fault if its bits have no constant start value in `start`.
    fn add_element(
        &mut self,
        variable: Variable,
        bits: Range<u32>,
        kind: ElementKind,
        start: Net,
        loc: Loc,
    ) -> Net {
        let (data, width) = (&self.evaluator.variables[variable], bits.len() as u32);
        let ty = if width == data.width() { data.ty } else { Type::int(width) };
        let start = self.evaluator.graph.slice(start, bits.start, width);
        let start = match (
            self.evaluator.graph.as_constant(start),
            self.evaluator.source(self.evaluator.graph.sliced(start).0),
        ) {
            (Some(bits), _) => Start::Value(bits.clone()),
            (None, Some(Source::Inherited)) => Start::Inherited,
            _ => return self.unknown_start(variable, bits),
        };
        let output = self.evaluator.leaf(Source::Element, width);
        self.additions.elements.push(Element { kind, output, ty, start, variable, loc });
        output
    }

    fn unknown_start(&mut self, variable: Variable, bits: Range<u32>) -> Net {
        let loc = self.evaluator.start_locs.get(&variable).copied().unwrap_or_default();
        let error = self.error_about(
            variable,
            bits.clone(),
            "has a start value that is not a constant",
            loc,
        );
        self.evaluator.leaf(Source::Fault(Box::new(error)), bits.len() as u32)
    }

    fn add_starts(&mut self, writers: &BTreeMap<Variable, Vec<Writer>>) {
        let mut started: Vec<(Variable, Loc)> =
            self.evaluator.start_locs.iter().map(|(&v, &loc)| (v, loc)).collect();
        started.sort_unstable();
        for (variable, loc) in started {
            let data = &self.evaluator.variables[variable];
            let all = 0..data.width();
            match data.root {
                _ if !data.ty.is_hardware() => {}
                Root::Foreign(_) | Root::Global(_) => {
                    self.add_foreign_start(
                        variable,
                        writers.get(&variable).map_or(&[], Vec::as_slice),
                        loc,
                    );
                }
                _ => {
                    let start = self.evaluator.start_value(variable);
                    let known = self.evaluator.graph.is_constant(start);
                    let start = if known { start } else { self.unknown_start(variable, all) };
                    self.additions.starts.push((variable, start));
                }
            }
        }
    }

    /// Start-up code cannot change how another module's signal is declared. Bits that this module
    /// does not drive later are driven with their start value, so that any other driver is a conflict.
    fn add_foreign_start(&mut self, variable: Variable, writers: &[Writer], loc: Loc) {
        let start = self.evaluator.start_value(variable);
        let Evaluator { graph, start_state, .. } = &mut self.evaluator;
        let mut unclaimed = Segments::default();
        let (slot, all) = (Timing::Blocking.slot(variable), 0..graph.width(start));
        for timing in [Timing::Blocking, Timing::NonBlocking] {
            for piece in start_state.overlapping(graph, timing.slot(variable), &all) {
                unclaimed.replace(graph, slot, Piece { enable: Net::TRUE, ..piece });
            }
        }
        for (writes, _) in writers {
            let dynamic = writes.logged.iter().map(|write| write.slice.reach());
            for bits in writes
                .pieces
                .iter()
                .map(|piece| piece.bits(graph))
                .chain(dynamic)
                .collect::<Vec<_>>()
            {
                let value = graph.slice(start, bits.start, bits.len() as u32);
                unclaimed.replace(
                    graph,
                    slot,
                    Piece { low: bits.start, enable: Net::FALSE, value },
                );
            }
        }
        for (_, piece) in unclaimed.iter().filter(|(_, piece)| piece.enable == Net::TRUE) {
            let bits = piece.bits(&self.evaluator.graph);
            let net = self.evaluator.graph.slice(start, bits.start, bits.len() as u32);
            let net = if self.evaluator.graph.is_constant(net) {
                net
            } else {
                self.unknown_start(variable, bits)
            };
            self.additions.drives.push(Drive { variable, low: piece.low, net, loc });
        }
    }

    fn add_register_starts(&mut self) {
        let body = self.evaluator.body();
        for &id in body.entry().into_iter().flat_map(|entry| &body[entry].ops) {
            if let OpKind::Register(register) = &body[id].kind
                && let Some(initial) = register.pins(&body[id].operands).initial
            {
                let start = self.evaluator.net(initial);
                match self.evaluator.graph.as_constant(start) {
                    Some(bits) => self.additions.register_starts.push((id, bits.clone())),
                    None => {
                        let reason = "this register has a start value that is not a constant";
                        self.errors.push(Diagnostic::error(
                            code::UNSYNTHESIZABLE,
                            body[id].loc,
                            reason,
                        ));
                    }
                }
            }
        }
    }

    /// An assertion in a clocked process is sampled on its clock while no control is active.
    fn add_assertion(&mut self, mut met: MetAssertion, clocking: Option<&Clocking>) {
        if let Some(clocking) = clocking {
            let on_edge = &clocking.substitutions[clocking.controls.len()];
            let graph = &mut self.evaluator.graph;
            let enable = on_edge.of(met.enable);
            met.enable = clocking
                .controls
                .iter()
                .fold(enable, |enable, &active| graph.and_not(enable, active));
            met.condition = on_edge.of(met.condition);
            if met.clock.is_none() {
                (met.clock, met.assertion.edge) = (Some(clocking.clock), Some(clocking.edge));
            }
        }
        self.additions.assertions.push(met);
    }
}
