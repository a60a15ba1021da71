//! Telling a process's asynchronous controls from its clock: the body tests a control's level.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use sigweave_ir::{Op, OpKind, Value};

use super::Loop;
use super::origin::Bit;
use crate::interpreter::selection::carrier;

#[derive(Default)]
struct Trigger {
    samples: Vec<Bit>,
    /// Branches on the sample alone. Each needs one on the present value to make out an edge.
    branches_on_sample: usize,
    /// The places of the operations that use the present value and not the sample.
    tests: Vec<usize>,
    any_change: bool,
}

impl Trigger {
    fn first_test(&self) -> Option<usize> {
        self.tests.get(self.branches_on_sample).copied()
    }
}

/// One bit, as an operation of the process sees it.
#[derive(Clone, Copy)]
struct Seen {
    origin: Bit,
    /// The carried bit that it comes through, if it is from before the wait.
    sample: Option<Bit>,
}

impl Loop<'_> {
    /// The samples of the asynchronous controls.
    pub(super) fn controls(&self) -> Vec<Bit> {
        let mut triggers = self.triggers();
        triggers.retain(|_, trigger| !trigger.samples.is_empty() && !trigger.any_change);
        let untested = triggers.values().filter(|trigger| trigger.first_test().is_none()).count();
        // Where the body tests every trigger, the one that it tests last is the clock.
        let last = triggers.values().filter_map(Trigger::first_test).max();
        let indirect = if untested > 1 { self.used_through_logic() } else { FxHashSet::default() };
        let controls = triggers.iter().filter(|(origin, trigger)| match trigger.first_test() {
            None => indirect.contains(origin),
            test => untested > 0 || test != last,
        });
        controls.flat_map(|(_, trigger)| trigger.samples.iter().copied()).collect()
    }

    fn see(&self, value: Value) -> Option<Seen> {
        (carrier(self.body.ty(value)).width() == 1).then(|| {
            let mut sample = None;
            let origin = self.aliases.trace(self.body, value, 0, |value, bit| {
                sample = sample.or(self.samples.contains(&value).then_some((value, bit)));
                self.sole_source(value)
            });
            Seen { origin, sample }
        })
    }

    fn triggers(&self) -> IndexMap<Bit, Trigger, FxBuildHasher> {
        let mut triggers: IndexMap<Bit, Trigger, _> = IndexMap::default();
        for (place, (_, op)) in self.ops().enumerate() {
            let operands: Vec<Seen> = self.inputs(op).filter_map(|value| self.see(value)).collect();
            let result = op.results.first().and_then(|&result| self.see(result));
            for seen in &operands {
                if result.is_some_and(|result| result.origin == seen.origin) {
                    continue;
                }
                let trigger = triggers.entry(seen.origin).or_default();
                let beside_sample =
                    |other: &Seen| other.origin == seen.origin && other.sample.is_some();
                if let Some(sample) = seen.sample {
                    trigger.samples.extend((!trigger.samples.contains(&sample)).then_some(sample));
                    trigger.branches_on_sample += usize::from(op.kind == OpKind::CondBranch);
                    trigger.any_change |= self.is_change_test(op);
                } else if !operands.iter().any(beside_sample) {
                    trigger.tests.push(place);
                }
            }
        }
        triggers
    }

    /// What an operation computes with: not what it observes, or only passes on under another name.
    fn inputs(&self, op: &Op) -> impl Iterator<Item = Value> {
        let count = match op.kind {
            OpKind::Wait { yields, .. } => yields as usize,
            _ => op.operands.len(),
        };
        let edges = op.successors.iter();
        let passed =
            edges.flat_map(|edge| self.body[edge.block].arguments.iter().zip(&edge.arguments));
        let merged =
            passed.filter(|(to, _)| self.sole_source(**to).is_none()).map(|(_, from)| from);
        // A task may test what it is given by reference.
        let is_read = |&value: &Value| {
            matches!(op.kind, OpKind::Call(_)) || self.body.ty(value).referent().is_none()
        };
        op.operands[..count].iter().chain(merged).copied().filter(is_read)
    }

    /// The bits that reach the process through logic outside it, as `rst` does in `rst | clear`.
    fn used_through_logic(&self) -> FxHashSet<Bit> {
        let read = self.ops().flat_map(|(_, op)| self.inputs(op).chain(op.results.iter().copied()));
        let mut stack: Vec<Value> =
            read.filter_map(|value| Some(self.see(value)?.origin.0)).collect();
        stack.retain(|value| !self.homes.contains_key(value));
        let mut found = FxHashSet::default();
        while let Some(value) = stack.pop() {
            let logic = self.body.defining_op(value).filter(|op| {
                matches!(op.kind, OpKind::Binary(_) | OpKind::Mux | OpKind::Compare(_))
            });
            for seen in
                logic.iter().flat_map(|op| &op.operands).filter_map(|&input| self.see(input))
            {
                if found.insert(seen.origin) {
                    stack.push(seen.origin.0);
                }
            }
        }
        found
    }
}
