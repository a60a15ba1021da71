//! Divides a variable's writes into runs of bits that share an enable and asynchronous controls.

use sigweave_ir::{Control, Type};
use sigweave_logic::{Net, Substitution};

use super::Planner;
use crate::process::effects::Writes;
use crate::process::triggers::Clocking;
use crate::symbolic::{Piece, leaf_reads, overlap};

/// A run of bits, and how it takes its values.
pub(super) struct Run {
    pub(super) piece: Piece,
    pub(super) controls: Vec<Control<Net>>,
}

impl Planner<'_> {
    /// Wires and latches. A latch is left out if nothing reads it.
    pub(super) fn level_runs(&mut self, writes: &Writes, read: bool) -> Vec<Run> {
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

    pub(super) fn clocked_runs(&mut self, writes: &mut Writes, clocking: &Clocking) -> Vec<Run> {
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

    /// Joins neighbours that have the same conditions.
    pub(super) fn join_alike(&mut self, runs: Vec<Run>) -> Vec<Run> {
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
}
