//! Sparse conditional constant propagation (Wegman and Zadeck, 1991), over a region or one trip
//! round a loop.

use rustc_hash::{FxHashMap, FxHashSet};
use sigweave_ir::{Bits, BlockId, Body, Op, OpId, OpKind, Value, fold};

use crate::graph::{Edge, Graph, terminator};

/// The operations that use each value, with their blocks. Nested regions are not looked into.
pub(super) struct Users(FxHashMap<Value, Vec<(BlockId, OpId)>>);

impl Users {
    pub(super) fn new(body: &Body, graph: &Graph) -> Users {
        let mut users = FxHashMap::<Value, Vec<_>>::default();
        for &block in &graph.order {
            for &op in &body[block].ops {
                body[op].uses().for_each(|value| users.entry(value).or_default().push((block, op)));
            }
        }
        Users(users)
    }
}

/// A value's bits, if they are always the same.
pub(super) type Known = Option<Bits>;

pub(super) struct Propagation<'a> {
    body: &'a Body,
    users: &'a Users,
    /// What is known of the values that this run does not define.
    outer: Option<&'a Propagation<'a>>,
    values: FxHashMap<Value, Known>,
    reached: FxHashSet<BlockId>,
    taken: FxHashSet<Edge>,
    unvisited: Vec<(BlockId, OpId)>,
    /// Operations to look at again, once no new ones are left.
    stale: Vec<(BlockId, OpId)>,
}

impl<'a> Propagation<'a> {
    pub(super) fn of_region(body: &'a Body, users: &'a Users, entry: BlockId) -> Propagation<'a> {
        let mut propagation = Propagation::new(body, users, None);
        propagation.run(entry, Vec::new(), |_| true);
        propagation
    }

    /// One trip from `header` with these arguments, into no block but those that `enters` accepts.
    pub(super) fn of_trip(
        &'a self,
        header: BlockId,
        arguments: Vec<Known>,
        enters: impl Fn(BlockId) -> bool,
    ) -> Propagation<'a> {
        let mut trip = Propagation::new(self.body, self.users, Some(self));
        trip.run(header, arguments, enters);
        trip
    }

    fn new(body: &'a Body, users: &'a Users, outer: Option<&'a Propagation>) -> Propagation<'a> {
        let (values, reached, taken) = Default::default();
        Propagation { body, users, outer, values, reached, taken, unvisited: vec![], stale: vec![] }
    }

    pub(super) fn takes(&self, edge: Edge) -> bool {
        self.taken.contains(&edge)
    }

    /// The successor that `block` goes to, if that is always the same one.
    pub(super) fn only_successor(&self, block: BlockId) -> Option<usize> {
        let op = &self.body[terminator(self.body, block)];
        self.reached.contains(&block).then(|| self.decide(op))?
    }

    /// What is known of the arguments that these edges pass.
    pub(super) fn passed(&self, edges: &[Edge]) -> Vec<Known> {
        let count = edges.first().map_or(0, |edge| edge.successor(self.body).arguments.len());
        let common = |position: usize| {
            let mut all =
                edges.iter().map(|e| self.get(e.successor(self.body).arguments[position]));
            let first = all.next()??;
            all.all(|other| other == Some(first)).then(|| first.clone())
        };
        (0..count).map(common).collect()
    }

    fn get(&self, value: Value) -> Option<&Bits> {
        match (self.values.get(&value), self.outer) {
            (Some(known), _) => known.as_ref(),
            (None, Some(outer)) => outer.get(value),
            (None, None) => self.body.constant(value),
        }
    }

    fn decide(&self, op: &Op) -> Option<usize> {
        match &op.kind {
            OpKind::CondBranch => Some(usize::from(self.get(op.operands[0])?.is_zero())),
            OpKind::Switch(cases) => {
                let selector = self.get(op.operands[0])?;
                Some(cases.iter().position(|case| case == selector).map_or(0, |case| case + 1))
            }
            _ => None,
        }
    }

    fn run(&mut self, start: BlockId, arguments: Vec<Known>, enters: impl Fn(BlockId) -> bool) {
        let body = self.body;
        self.values.extend(body[start].arguments.iter().copied().zip(arguments));
        self.reach(start);
        while let Some((block, id)) = self.unvisited.pop().or_else(|| self.stale.pop()) {
            let op = &body[id];
            if !op.results.is_empty() {
                let operands: Option<Vec<&Bits>> =
                    op.operands.iter().map(|&v| self.get(v)).collect();
                let result = |number| fold(body, op, number, operands.as_ref()?);
                let results: Vec<Known> = (0..op.results.len()).map(result).collect();
                op.results.iter().zip(results).for_each(|(&value, known)| self.meet(value, known));
            }
            let numbers = self.decide(op).map_or(0..op.successors.len(), |only| only..only + 1);
            for edge in numbers.map(|number| Edge { from: block, number }) {
                self.taken.insert(edge);
                let next = edge.successor(body).block;
                if enters(next) {
                    for (&argument, known) in body[next].arguments.iter().zip(self.passed(&[edge]))
                    {
                        self.meet(argument, known);
                    }
                    self.reach(next);
                }
            }
        }
    }

    fn reach(&mut self, block: BlockId) {
        if self.reached.insert(block) {
            self.unvisited.extend(self.body[block].ops.iter().rev().map(|&op| (block, op)));
        }
    }

    fn meet(&mut self, value: Value, known: Known) {
        match self.values.get_mut(&value) {
            None => _ = self.values.insert(value, known),
            Some(before) if before.is_none() || *before == known => {}
            Some(before) => {
                *before = None;
                let users = self.users.0.get(&value).into_iter().flatten();
                self.stale.extend(users.filter(|(block, _)| self.reached.contains(block)));
            }
        }
    }
}
