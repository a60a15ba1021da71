//! Putting nodes in dependency order, as one flat program.
//!
//! The program is cut into blocks, each a small tree of nodes with one result that others read. A
//! pass runs only the blocks whose inputs have changed.

use std::ops::Range;

use super::compile::{Circuit, Node};
use crate::compute::Compute;
use crate::wakes::Wakes;
use crate::words::{Slot, Span};

/// A bigger block does too much that has not changed, and a smaller one too much bookkeeping.
const BLOCK_INSTRUCTIONS: u32 = 16;
const NONE: u32 = u32::MAX;

pub(super) struct Block {
    pub code: Range<u32>,
    pub result: Slot,
    pub keeper: Option<u32>,
}

pub(super) struct Levelised {
    pub code: Vec<Compute>,
    pub blocks: Vec<Block>,
    pub wakes: Wakes,
}

#[derive(Clone, Copy, PartialEq)]
enum Readers {
    None,
    /// Only the block that ends in this node.
    Block(u32),
    Several,
}

struct Dependencies<'c> {
    circuit: &'c Circuit,
    /// By word: the node that computes it.
    makers: Vec<u32>,
}

fn range(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

impl Dependencies<'_> {
    /// What `node` reads, each with the node that computes it, or `NONE`.
    fn of(&self, node: u32) -> impl Iterator<Item = (Span, u32)> {
        let reads = &self.circuit.reads[range(&self.circuit.nodes[node as usize].reads)];
        reads.iter().map(|&span| (span, self.makers[(span.start / 64) as usize]))
    }

    /// Each node after those that it reads. One that closes a cycle is marked in `readers`.
    fn order(&self, readers: &mut [Readers]) -> Vec<u32> {
        let count = readers.len();
        let (mut open, mut done, mut order) =
            (vec![false; count], vec![false; count], Vec::with_capacity(count));
        let mut stack: Vec<(u32, bool)> =
            (0..count as u32).rev().map(|node| (node, false)).collect();
        while let Some((node, finished)) = stack.pop() {
            if finished {
                done[node as usize] = true;
                order.push(node);
            } else if !std::mem::replace(&mut open[node as usize], true) {
                stack.push((node, true));
                stack.extend(
                    self.of(node)
                        .filter(|&(_, maker)| maker != NONE)
                        .map(|(_, maker)| (maker, false)),
                );
            } else if !done[node as usize] {
                readers[node as usize] = Readers::Several;
            }
        }
        order
    }

    /// The nodes in the order to run them, each with the node that its block ends in.
    fn blocks(&self) -> (Vec<u32>, Vec<u32>) {
        let nodes = &self.circuit.nodes;
        let mut readers = vec![Readers::None; nodes.len()];
        let mut order = self.order(&mut readers);
        let (mut ends, mut sizes, mut places) =
            (vec![NONE; nodes.len()], vec![0; nodes.len()], vec![0; nodes.len()]);
        for (place, &node) in order.iter().enumerate().rev() {
            let Node { code, keeper, .. } = &nodes[node as usize];
            let end = match readers[node as usize] {
                Readers::Block(end)
                    if keeper.is_none() && sizes[end as usize] < BLOCK_INSTRUCTIONS =>
                {
                    end
                }
                _ => node,
            };
            (ends[node as usize], places[node as usize]) = (end, place as u32);
            sizes[end as usize] += code.len() as u32;
            for (_, maker) in self.of(node).filter(|&(_, maker)| maker != NONE) {
                let known = &mut readers[maker as usize];
                let alone = [Readers::None, Readers::Block(end)].contains(known);
                *known = if alone { Readers::Block(end) } else { Readers::Several };
            }
        }
        order.sort_by_key(|&node| places[ends[node as usize] as usize]);
        (order, ends)
    }
}

pub(super) fn levelise(circuit: &Circuit) -> Levelised {
    let words = circuit.layout.size as usize;
    let mut dependencies = Dependencies { circuit, makers: vec![NONE; words] };
    for (number, node) in circuit.nodes.iter().enumerate() {
        dependencies.makers[node.result.word as usize..][..node.result.words() as usize]
            .fill(number as u32);
    }
    let (order, ends) = dependencies.blocks();
    let (mut code, mut blocks) = (Vec::with_capacity(circuit.code.len()), Vec::<Block>::new());
    let mut wakes = Wakes::new(words, order.len());
    for number in order {
        let (node, block) = (&circuit.nodes[number as usize], blocks.len() as u32);
        code.extend_from_slice(&circuit.code[range(&node.code)]);
        let from_outside =
            |&(_, maker): &(Span, u32)| maker == NONE || ends[maker as usize] == maker;
        for (span, _) in dependencies.of(number).filter(from_outside) {
            span.pieces().for_each(|(word, mask, _)| wakes.watch(word, mask, block));
        }
        if ends[number as usize] == number {
            let start = blocks.last().map_or(0, |last| last.code.end);
            blocks.push(Block {
                code: start..code.len() as u32,
                result: node.result,
                keeper: node.keeper,
            });
            wakes.wake(block);
        }
    }
    Levelised { code, blocks, wakes }
}
