//! Values of nets under a few patterns of the leaves. Most nets that can be 1 are so under one of them,
//! which is far cheaper to find out than to ask the solver.

use std::hash::BuildHasher;

use cranelift_entity::EntityRef;
use rustc_hash::{FxBuildHasher, FxHashMap};
use sigweave_ir::Bits;

use super::Witness;
use crate::{Graph, Net};

const PATTERNS: u64 = 8;

struct Pattern {
    /// Decides the leaves that have no value yet.
    seed: u64,
    values: FxHashMap<Net, Bits>,
}

/// The pattern that was lucky last comes first, since the next question tends to be much like the last.
pub(super) struct Samples(Vec<Pattern>);

impl Default for Samples {
    fn default() -> Samples {
        Samples((0..PATTERNS).map(|seed| Pattern { seed, values: FxHashMap::default() }).collect())
    }
}

impl Samples {
    /// Whether `goal` is 1 under one of the patterns.
    pub(super) fn satisfy(&mut self, graph: &Graph, goal: Net) -> bool {
        let lucky = self.0.iter_mut().position(|pattern| pattern.satisfies(graph, goal));
        lucky.inspect(|&at| self.0[..=at].rotate_right(1)).is_some()
    }

    /// The leaves under `goal`, in the pattern that has just satisfied it.
    pub(super) fn witness(&self, graph: &Graph, goal: Net) -> Witness {
        let leaves =
            graph.cone([goal], |_| true).into_iter().filter(|&net| graph.as_leaf(net).is_some());
        leaves.map(|leaf| (leaf, self.0[0].values[&leaf].clone())).collect()
    }

    /// Tries what the solver found on later questions too.
    pub(super) fn learn(&mut self, witness: &Witness) {
        self.0.truncate(PATTERNS as usize);
        self.0.insert(0, Pattern { seed: 0, values: witness.iter().cloned().collect() });
    }
}

impl Pattern {
    fn satisfies(&mut self, graph: &Graph, goal: Net) -> bool {
        for net in graph.cone([goal], |net| !self.values.contains_key(&net)) {
            let operands: Vec<&Bits> =
                graph.operands(net).iter().map(|operand| &self.values[operand]).collect();
            let computed = graph.operator(net).evaluate(graph.width(net), &operands);
            let value = computed.or_else(|| graph.as_constant(net).cloned());
            self.values.insert(net, value.unwrap_or_else(|| self.leaf(net, graph.width(net))));
        }
        self.values[&goal].bit(0)
    }

    /// The first patterns are all zeros, all ones and random. In the others each leaf is one of those.
    fn leaf(&self, net: Net, width: u32) -> Bits {
        let random = |word: u64| FxBuildHasher.hash_one((net.index(), self.seed, word));
        match if self.seed < 3 { self.seed } else { random(u64::MAX) % 3 } {
            0 => Bits::zero(width),
            1 => Bits::ones(width),
            _ => Bits::from_words(width, (0..).map(random)),
        }
    }
}
