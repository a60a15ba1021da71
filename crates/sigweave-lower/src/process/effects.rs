//! What one run of some code did, with its paths merged.

use sigweave_ir::Loc;
use sigweave_logic::Net;

use crate::evaluate::{Evaluator, LoggedWrite, MetAssertion, Path, Root, Timing, Variable};
use crate::symbolic::{Piece, Segments, Slot};

/// The writes to one variable.
pub(super) struct Writes {
    pub(super) variable: Variable,
    /// From low to high, and apart from each other.
    pub(super) pieces: Vec<Piece>,
    /// These apply after the pieces, in order.
    pub(super) logged: Vec<LoggedWrite>,
    /// The first drive.
    pub(super) loc: Loc,
}

#[derive(Default)]
pub(super) struct Effects {
    pub(super) writes: Vec<Writes>,
    pub(super) assertions: Vec<MetAssertion>,
}

impl Effects {
    /// Ends the evaluator's run, whose one remaining path is `path`.
    pub(super) fn collect(evaluator: &mut Evaluator, path: Option<Path>, loc: Loc) -> Effects {
        let state = path.map(|path| evaluator.paths.take_state(path)).unwrap_or_default();
        let slots = state.iter().map(|(slot, _)| slot).chain(evaluator.log.keys().copied());
        let mut variables: Vec<Variable> = slots.map(Slot::variable).collect();
        variables.sort_unstable();
        variables.dedup();
        variables.retain(|&variable| {
            let data = &evaluator.variables[variable];
            data.root != Root::Local && data.ty.is_hardware()
        });
        let writes =
            variables.into_iter().map(|variable| Writes::collect(evaluator, &state, variable, loc));
        Effects { writes: writes.collect(), assertions: std::mem::take(&mut evaluator.assertions) }
    }

    /// Every net that the effects are made of.
    pub(super) fn nets(&self) -> Vec<Net> {
        let asserted = self.assertions.iter().flat_map(|met| [met.enable, met.condition]);
        self.writes.iter().flat_map(Writes::nets).chain(asserted).collect()
    }
}

impl Writes {
    fn collect(
        evaluator: &mut Evaluator,
        state: &Segments,
        variable: Variable,
        loc: Loc,
    ) -> Writes {
        let loc = evaluator.write_locs.get(&variable).copied().unwrap_or(loc);
        let mut writes = Writes { variable, pieces: Vec::new(), logged: Vec::new(), loc };
        let width = evaluator.variables[variable].width();
        for slot in [Timing::Blocking, Timing::NonBlocking].map(|timing| timing.slot(variable)) {
            let pieces = state.overlapping(&evaluator.graph, slot, &(0..width));
            let pieces = pieces.into_iter().filter(|piece| piece.enable != Net::FALSE);
            if writes.pieces.is_empty() && writes.logged.is_empty() {
                writes.pieces.extend(pieces);
            } else {
                writes.logged.extend(
                    pieces.map(|piece| LoggedWrite::of_piece(&evaluator.graph, width, piece, loc)),
                );
            }
            writes.logged.extend(evaluator.log.remove(&slot).into_iter().flatten());
        }
        if writes.logged.iter().all(|write| write.slice.levels.is_empty()) {
            writes.expand_logged(evaluator);
        }
        writes
    }

    /// Works the logged writes into the pieces.
    pub(super) fn expand_logged(&mut self, evaluator: &mut Evaluator) {
        if self.logged.is_empty() {
            return;
        }
        let (mut state, slot) = (Segments::default(), Slot::default());
        let all = 0..evaluator.variables[self.variable].width();
        evaluator.graph.locate(self.loc);
        for &piece in &self.pieces {
            state.replace(&mut evaluator.graph, slot, piece);
        }
        for write in self.logged.drain(..) {
            evaluator.expand(&mut state, slot, &write, &all);
        }
        self.pieces = state.iter().map(|(_, piece)| piece).collect();
    }

    /// The enable and the value of each write.
    pub(super) fn assignments(&self) -> impl Iterator<Item = [Net; 2]> {
        let logged = self.logged.iter().map(|write| [write.enable, write.value]);
        self.pieces.iter().map(|piece| [piece.enable, piece.value]).chain(logged)
    }

    pub(super) fn nets(&self) -> impl Iterator<Item = Net> {
        let indices =
            self.logged.iter().flat_map(|write| &write.slice.levels).map(|level| level.index);
        self.assignments().flatten().chain(indices)
    }
}
