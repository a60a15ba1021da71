//! The dependency order of a circuit's nodes.

use super::compile::Circuit;
use crate::dependencies::{Component, Sorted, sort};
use crate::words::Span;

const NONE: u32 = u32::MAX;

pub(super) struct Order {
    pub nodes: Vec<u32>,
    /// Each after those that it reads.
    pub components: Vec<Component>,
    /// By word: the node that computes it.
    makers: Vec<u32>,
}

impl Order {
    /// The node that computes `word`, unless that is an input, state or a constant.
    pub(super) fn maker(&self, word: usize) -> Option<usize> {
        Some(self.makers[word]).filter(|&maker| maker != NONE).map(|maker| maker as usize)
    }
}

impl Circuit {
    pub(super) fn reads_of(&self, node: u32) -> &[Span] {
        let reads = &self.nodes[node as usize].reads;
        &self.reads[reads.start as usize..reads.end as usize]
    }
}

pub(super) fn order(circuit: &Circuit) -> Order {
    let mut by_word = vec![NONE; circuit.layout.size as usize];
    for (number, node) in circuit.nodes.iter().enumerate() {
        by_word[node.result.range()].fill(number as u32);
    }
    let makers = |node: u32| {
        let makers = circuit.reads_of(node).iter().map(|span| by_word[span.word()]);
        makers.filter(|&maker| maker != NONE)
    };
    let holds = |node: u32| circuit.nodes[node as usize].keeper.is_some();
    let Sorted { nodes, components } = sort(circuit.nodes.len() as u32, makers, holds);
    Order { nodes, components, makers: by_word }
}
