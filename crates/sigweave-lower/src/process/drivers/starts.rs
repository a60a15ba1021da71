//! Gives signals and registers the values that start-up code leaves in them.

use std::ops::Range;

use sigweave_ir::{Diagnostic, Loc, OpKind, code};
use sigweave_logic::Net;

use super::Planner;
use crate::evaluate::{Evaluator, Root, Source, Timing, Variable, preset};
use crate::process::plan::Drive;
use crate::symbolic::{Piece, Segments};

const NOT_CONSTANT: &str = "has a start value that is not a constant";

impl Planner<'_> {
    pub(super) fn add_starts(&mut self) {
        let mut started: Vec<(Variable, Loc)> =
            self.evaluator.start_locs.iter().map(|(&v, &loc)| (v, loc)).collect();
        started.sort_unstable();
        for (variable, loc) in started {
            let data = &self.evaluator.variables[variable];
            let all = 0..data.width();
            match data.root {
                _ if !data.ty.is_hardware() => {}
                Root::Foreign(_) | Root::Global(_) => self.add_foreign_start(variable, loc),
                _ => {
                    let start = self.evaluator.start_value(variable);
                    let known = self.evaluator.graph.is_constant(start);
                    let start = if known { start } else { self.unknown_start(variable, all) };
                    self.additions.starts.push((variable, start));
                    self.start_driving_registers(variable, loc);
                }
            }
        }
    }

    /// CIRCT's own lowering leaves an `initial` block to write the signal that its register drives.
    fn start_driving_registers(&mut self, variable: Variable, loc: Loc) {
        let Root::Signal(signal) = self.evaluator.variables[variable].root else { return };
        for (register, bits) in self.evaluator.usages.registers(signal).to_vec() {
            let (body, Evaluator { graph, start_state, .. }) =
                (self.evaluator.body(), &self.evaluator);
            let writes =
                |timing: Timing| start_state.overlapping(graph, timing.slot(variable), &bits);
            if writes(Timing::Blocking).is_empty() && writes(Timing::NonBlocking).is_empty() {
                continue;
            }
            let mut base = self.evaluator.declared_start(variable);
            if let Some(preset) = preset(&body[register]) {
                let preset = self.evaluator.graph.constant(preset.resize(bits.len() as u32, false));
                base = self.evaluator.graph.overlay(base, bits.start, preset);
            }
            let start = self.evaluator.started_over(variable, base);
            let start = self.evaluator.graph.slice(start, bits.start, bits.len() as u32);
            let width = body.ty(body[register].results[0]).width();
            match self.evaluator.graph.as_constant(start) {
                Some(start) => {
                    self.additions.register_starts.push((register, start.resize(width, false)))
                }
                None => self.errors.push(self.error_about(variable, bits, NOT_CONSTANT, loc)),
            }
        }
    }

    /// Start-up code cannot change how another module's signal is declared. Bits that this module
    /// does not drive later are driven with their start value, so that any other driver is a conflict.
    fn add_foreign_start(&mut self, variable: Variable, loc: Loc) {
        let start = self.evaluator.start_value(variable);
        let Evaluator { graph, start_state, .. } = &mut self.evaluator;
        let mut unclaimed = Segments::default();
        let (slot, all) = (Timing::Blocking.slot(variable), 0..graph.width(start));
        for timing in [Timing::Blocking, Timing::NonBlocking] {
            for piece in start_state.overlapping(graph, timing.slot(variable), &all) {
                unclaimed.replace(graph, slot, Piece { enable: Net::TRUE, ..piece });
            }
        }
        for drive in self.additions.drives.iter().filter(|drive| drive.variable == variable) {
            let claimed = Piece { low: drive.low, enable: Net::FALSE, value: drive.net };
            unclaimed.replace(graph, slot, claimed);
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

    pub(super) fn add_register_starts(&mut self) {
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

    pub(super) fn unknown_start(&mut self, variable: Variable, bits: Range<u32>) -> Net {
        let loc = self.evaluator.start_locs.get(&variable).copied().unwrap_or_default();
        let error = self.error_about(variable, bits.clone(), NOT_CONSTANT, loc);
        self.evaluator.leaf(Source::Fault(Box::new(error)), bits.len() as u32)
    }
}
