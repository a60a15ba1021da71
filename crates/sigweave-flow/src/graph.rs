//! The edges between the blocks of one region.

use rustc_hash::{FxHashMap, FxHashSet};
use sigweave_ir::{BlockId, Body, Loc, Op, OpId, OpKind, RegionId, Successor};

/// The successor with this number of the terminator of `from`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Edge {
    pub(crate) from: BlockId,
    pub(crate) number: usize,
}

impl Edge {
    pub(crate) fn successor(self, body: &Body) -> &Successor {
        &successors(body, self.from)[self.number]
    }

    pub(crate) fn successor_mut(self, body: &mut Body) -> &mut Successor {
        let op = terminator(body, self.from);
        &mut body[op].successors[self.number]
    }
}

pub(crate) fn terminator(body: &Body, block: BlockId) -> OpId {
    *body[block].ops.last().expect("a block ends in a terminator")
}

pub(crate) fn successors(body: &Body, block: BlockId) -> &[Successor] {
    &body[terminator(body, block)].successors
}

pub(crate) fn branch(successor: Successor, loc: Loc) -> Op {
    let mut op = Op::new(OpKind::Branch, [], loc);
    op.successors.push(successor);
    op
}

/// The operations of `block`, and those in their regions.
pub(crate) fn ops_within(body: &Body, block: BlockId) -> impl Iterator<Item = OpId> {
    body[block].ops.iter().flat_map(|&op| with_nested(body, op))
}

pub(crate) fn with_nested(body: &Body, op: OpId) -> impl Iterator<Item = OpId> {
    std::iter::once(op).chain(body[op].regions.iter().flat_map(|&region| body.walk(region)))
}

/// The blocks that can be reached from a region's entry.
pub(crate) struct Graph {
    /// In reverse postorder, so a block follows all that dominate it.
    pub(crate) order: Vec<BlockId>,
    /// The place of each block in `order`.
    pub(crate) rank: FxHashMap<BlockId, usize>,
    pub(crate) incoming: FxHashMap<BlockId, Vec<Edge>>,
}

impl Graph {
    pub(crate) fn new(body: &Body, region: RegionId) -> Graph {
        let entry = body[region].blocks[0];
        let mut seen = FxHashSet::from_iter([entry]);
        // Successors are visited last to first, which leaves them in their own order.
        let mut stack = vec![(entry, successors(body, entry).iter())];
        let mut order = Vec::new();
        while let Some((block, rest)) = stack.last_mut() {
            if let Some(next) = rest.rfind(|next| !seen.contains(&next.block)) {
                seen.insert(next.block);
                stack.push((next.block, successors(body, next.block).iter()));
            } else {
                order.push(*block);
                stack.pop();
            }
        }
        order.reverse();
        let rank = order.iter().copied().zip(0..).collect();
        let incoming = order.iter().map(|&block| (block, Vec::new())).collect();
        let mut graph = Graph { order, rank, incoming };
        for block in graph.order.clone() {
            graph.add_edges_from(body, block);
        }
        graph
    }

    pub(crate) fn add_edges_from(&mut self, body: &Body, from: BlockId) {
        for (number, successor) in successors(body, from).iter().enumerate() {
            self.incoming.entry(successor.block).or_default().push(Edge { from, number });
        }
    }
}
