//! Collects observations during evaluation. Without an observer, none of this costs anything.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use sigweave_ir::{Loc, Value};
use sigweave_logic::Net;
use sigweave_trace::{Runs, Slice};

use super::{Evaluator, Mode, Root, Source, Variable};
use crate::{Observation, Observed};

#[derive(Default)]
pub(crate) struct Observer {
    pub(crate) observations: Vec<Observation>,
    pub(crate) read: FxHashSet<(Variable, Range<u32>)>,
    /// The bits that the run has read without writing them first, with a place where it did.
    pub(crate) inputs: FxHashMap<(Variable, Range<u32>), Loc>,
    /// The module's values that the run has used.
    pub(crate) outer: FxHashSet<Value>,
    /// The leaves that stand for the run's reads outside a signal.
    pub(crate) outside: FxHashMap<Net, (Variable, Loc)>,
}

impl Observer {
    pub(super) fn begin_run(&mut self) {
        (self.inputs, self.outer, self.outside) = Default::default();
    }
}

impl Evaluator<'_> {
    pub(crate) fn observe(&mut self, variable: Variable, bits: Runs, loc: Loc, kind: Observed) {
        let (module, data) = (self.module().name, &self.variables[variable]);
        if let (Some(observer), Some(signal)) = (&mut self.observer, data.name) {
            let (declaration, ty) = (data.loc, data.ty);
            observer.observations.push(Observation {
                module,
                signal,
                declaration,
                ty,
                bits,
                loc,
                kind,
            });
        }
    }

    pub(super) fn observe_read(&mut self, variable: Variable, bits: Range<u32>) {
        if let (Some(observer), Root::Signal(_)) =
            (&mut self.observer, self.variables[variable].root)
        {
            observer.read.insert((variable, bits));
        }
    }

    pub(super) fn observe_input(&mut self, variable: Variable, bits: Range<u32>, loc: Loc) {
        if let (Some(observer), Mode::Level) = (&mut self.observer, self.mode) {
            observer.inputs.entry((variable, bits)).or_insert(loc);
        }
    }

    pub(super) fn observe_write(
        &mut self,
        variable: Variable,
        slice: &Slice<Net>,
        enable: Net,
        loc: Loc,
    ) {
        if self.observer.is_some() && slice.present < slice.width {
            let reached = self.paths.condition(&mut self.graph, self.path);
            let happens = self.graph.and(reached, enable);
            if !self.prover.is_never(&self.graph, happens) {
                self.observe(variable, Runs::default(), loc, Observed::Outside { writes: true });
            }
        }
    }

    /// `value` with a leaf for its bits from `present` up, which lie outside the variable. Both arms of
    /// `i > 0 ? a[i - 1] : 0` are evaluated, so only a leaf that is still needed at the end counts.
    pub(super) fn mark_outside(
        &mut self,
        variable: Variable,
        value: Net,
        present: u32,
        loc: Loc,
    ) -> Net {
        if self.observer.is_none() || self.mode == Mode::StartUp {
            return value;
        }
        let leaf = self.leaf(Source::Outside, self.graph.width(value) - present);
        self.observer
            .iter_mut()
            .for_each(|observer| _ = observer.outside.insert(leaf, (variable, loc)));
        self.graph.overlay(value, present, leaf)
    }
}
