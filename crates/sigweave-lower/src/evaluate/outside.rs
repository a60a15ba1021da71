//! Notes where a run relies on two references that other modules know being apart.

use sigweave_ir::Loc;

use super::{Evaluator, Mode, Root, Timing, Variable};

impl Evaluator<'_> {
    fn is_known_outside(&self, root: Root) -> bool {
        match root {
            Root::Foreign(_) | Root::Global(_) => true,
            Root::Signal(signal) => self.usages.is_lent(signal),
            Root::Internal | Root::Local => false,
        }
    }

    pub(super) fn note_outside_read(&mut self, variable: Variable, loc: Loc) {
        let root = self.variables[variable].root;
        if self.assigned_outside.is_empty() || !self.is_known_outside(root) {
            return;
        }
        for &other in self.assigned_outside.iter().filter(|&&other| other != variable) {
            let (slot, pair) = (Timing::Blocking.slot(other), [self.variables[other].root, root]);
            if self.paths.state(self.path).touches(slot) || self.log.contains_key(&slot) {
                match self.mode {
                    Mode::Level => self.apart_if_reassigned.push((pair, loc)),
                    _ => _ = self.apart.entry(pair).or_insert(loc),
                }
            }
        }
    }

    pub(super) fn note_outside_write(&mut self, variable: Variable, timing: Timing) {
        let root = self.variables[variable].root;
        if self.is_known_outside(root) {
            self.apart.extend(self.apart_if_reassigned.extract_if(.., |(pair, _)| pair[0] == root));
            if timing == Timing::Blocking && !self.assigned_outside.contains(&variable) {
                self.assigned_outside.push(variable);
            }
        }
    }
}
