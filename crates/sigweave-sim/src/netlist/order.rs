//! Putting nodes in dependency order, with each cycle in one piece.

use std::ops::Range;

use super::compile::Circuit;
use crate::words::Span;

const NONE: u32 = u32::MAX;

/// Nodes that depend on each other, or one that is in no cycle.
pub(super) struct Component {
    /// Its part of [`Order::nodes`].
    pub nodes: Range<usize>,
    pub is_cycle: bool,
}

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

/// Tarjan's algorithm. It leaves the nodes of a cycle in an order that needs few passes.
pub(super) fn order(circuit: &Circuit) -> Order {
    let mut by_word = vec![NONE; circuit.layout.size as usize];
    for (number, node) in circuit.nodes.iter().enumerate() {
        by_word[node.result.range()].fill(number as u32);
    }
    let makers = |node: u32| {
        let makers = circuit.reads_of(node).iter().map(|span| by_word[span.word()]);
        makers.filter(|&maker| maker != NONE)
    };
    let count = circuit.nodes.len();
    let mut order = Order {
        nodes: Vec::with_capacity(count),
        components: Vec::with_capacity(count),
        makers: Vec::new(),
    };
    // When each node was reached, and the earliest that it leads back to while it is in no component.
    let (mut reached, mut earliest, mut time) = (vec![NONE; count], vec![NONE; count], 0);
    let mut waiting: Vec<u32> = Vec::new();
    let mut stack: Vec<(u32, bool)> = (0..count as u32).rev().map(|node| (node, false)).collect();
    while let Some((node, finished)) = stack.pop() {
        let at = node as usize;
        if finished {
            let back = makers(node).map(|maker| earliest[maker as usize]).min().unwrap_or(NONE);
            earliest[at] = earliest[at].min(back);
            waiting.push(node);
            if earliest[at] == reached[at] {
                let size = waiting
                    .iter()
                    .rev()
                    .take_while(|&&other| reached[other as usize] >= reached[at])
                    .count();
                let first = order.nodes.len();
                order.nodes.extend(waiting.drain(waiting.len() - size..));
                order.nodes[first..].iter().for_each(|&member| earliest[member as usize] = NONE);
                order
                    .components
                    .push(Component { nodes: first..first + size, is_cycle: back != NONE });
            }
        } else if reached[at] == NONE {
            (reached[at], earliest[at], time) = (time, time, time + 1);
            stack.push((node, true));
            stack.extend(makers(node).map(|maker| (maker, false)));
        }
    }
    Order { makers: by_word, ..order }
}
