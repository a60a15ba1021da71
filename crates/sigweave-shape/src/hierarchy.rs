//! Which units instantiate or call which. Units go by their position in the design.

use petgraph::Direction;
use petgraph::graph::{DiGraph, NodeIndex};
use rayon::prelude::*;
use sigweave_ir::{Body, Design, Name, Op, OpKind};

pub(crate) struct Hierarchy {
    graph: DiGraph<(), ()>,
}

/// The unit that `op` instantiates or calls.
pub(crate) fn callee(op: &Op) -> Option<Name> {
    match &op.kind {
        OpKind::Instance(instance) => Some(instance.module),
        OpKind::Call(name) => Some(*name),
        _ => None,
    }
}

impl Hierarchy {
    pub(crate) fn new(design: &Design) -> Hierarchy {
        let callees_of = |unit: usize| {
            let body = &design.units[unit].body;
            let position = |op| design.units.get_index_of(&callee(&body[op])?);
            let mut callees: Vec<usize> = body.walk(Body::ROOT).filter_map(position).collect();
            callees.sort_unstable();
            callees.dedup();
            callees
        };
        let callees: Vec<_> = (0..design.units.len()).into_par_iter().map(callees_of).collect();
        let mut graph = DiGraph::new();
        let nodes: Vec<NodeIndex> = callees.iter().map(|_| graph.add_node(())).collect();
        for (&caller, callees) in nodes.iter().zip(callees) {
            graph.extend_with_edges(callees.into_iter().map(|callee| (caller, nodes[callee])));
        }
        Hierarchy { graph }
    }

    pub(crate) fn callees(&self, unit: usize) -> impl Iterator<Item = usize> {
        self.graph.neighbors(NodeIndex::new(unit)).map(NodeIndex::index)
    }

    pub(crate) fn callers(&self, unit: usize) -> impl Iterator<Item = usize> {
        let node = NodeIndex::new(unit);
        self.graph.neighbors_directed(node, Direction::Incoming).map(NodeIndex::index)
    }

    pub(crate) fn is_used(&self, unit: usize) -> bool {
        self.callers(unit).next().is_some()
    }

    /// Groups of units that call each other, each after all the groups that it uses.
    pub(crate) fn leaves_first(&self) -> Vec<Vec<usize>> {
        let positions = |group: Vec<NodeIndex>| group.into_iter().map(NodeIndex::index).collect();
        petgraph::algo::kosaraju_scc(&self.graph).into_iter().map(positions).collect()
    }

    /// Whether a group of [`Hierarchy::leaves_first`] is a cycle.
    pub(crate) fn is_recursive(&self, group: &[usize]) -> bool {
        group.len() > 1 || self.callees(group[0]).any(|callee| callee == group[0])
    }
}
