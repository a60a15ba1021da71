//! From nodes to one flat program, in levels.
//!
//! The program is cut into stages by what can change their results, so that a clock edge does not
//! run the logic that only depends on inputs, nor a change of inputs that which only depends on state.

use std::ops::Range;

use super::compile::Circuit;
use super::order::{Component, Order, order};
use crate::compute::Compute;
use crate::words::Slot;

/// A set of the inputs and clock domains that can change a value. Several may share a bit.
pub(super) type Causes = u64;

/// All inputs that are only data share one cause, since they tend to change together.
const DATA: Causes = 1;
const CONTROL_CAUSES: usize = 15;
const DOMAIN_CAUSES: usize = 48;

pub(super) fn domain_cause(domain: usize) -> Causes {
    1 << (1 + CONTROL_CAUSES + domain % DOMAIN_CAUSES)
}

#[derive(Default)]
pub(super) struct Stage {
    pub causes: Causes,
    /// Runs of instructions of one kind.
    batches: Vec<Range<u32>>,
    /// If it is a cycle, the words of its results: it runs until they stay as they are.
    pub cycle: Vec<u32>,
    /// The words of its latches and asynchronously controlled registers, each with the word that
    /// keeps it once it has settled.
    pub keepers: Vec<(u32, u32)>,
}

pub(super) struct Levelised {
    pub code: Vec<Compute>,
    pub stages: Vec<Stage>,
    pub input_causes: Vec<Causes>,
}

fn words(slot: Slot) -> Range<usize> {
    slot.word as usize..(slot.word + slot.words()) as usize
}

/// Gives an input a cause of its own if it reaches a clock, a latch's enable or an asynchronous reset.
fn input_causes(circuit: &Circuit, order: &Order, inputs: &[Slot]) -> Vec<Causes> {
    let mut controls = vec![false; circuit.layout.size as usize];
    circuit.domains.keys().for_each(|&(bit, _)| controls[(bit / 64) as usize] = true);
    for &number in order.nodes.iter().rev() {
        let node = &circuit.nodes[number as usize];
        if node.keeper.is_some() || controls[node.result.word as usize] {
            let bits = circuit.reads_of(number).iter().filter(|read| read.width == 1);
            bits.for_each(|read| controls[read.word()] = true);
        }
    }
    let mut next = (1..=CONTROL_CAUSES).cycle();
    let cause = |&slot: &Slot| {
        if controls[words(slot)].contains(&true) {
            next.next().map_or(DATA, |bit| 1 << bit)
        } else {
            DATA
        }
    };
    inputs.iter().map(cause).collect()
}

/// An instruction's place in the program. A value has all the causes of what it reads, and no
/// earlier turn, so sorting keeps it after that.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    causes: Causes,
    /// The kinds of instruction take turns, which makes long batches.
    turn: u64,
    /// The node's place in the dependency order.
    position: u32,
    instruction: u32,
    /// The number of its component, if that is a cycle.
    cycle: Option<u32>,
}

fn places(
    circuit: &Circuit,
    order: &Order,
    inputs: &[Slot],
    input_causes: &[Causes],
) -> Vec<Place> {
    let mut by_word: Vec<(Causes, u64)> = vec![(0, 0); circuit.layout.size as usize];
    inputs
        .iter()
        .zip(input_causes)
        .for_each(|(&slot, &cause)| by_word[words(slot)].fill((cause, 0)));
    for (number, domain) in circuit.domains.values().enumerate() {
        domain
            .loads
            .iter()
            .for_each(|&(_, state)| by_word[state as usize].0 |= domain_cause(number));
    }
    // A memory is only read as a whole, so its first word stands for all.
    circuit
        .ports
        .iter()
        .for_each(|port| by_word[port.contents.word()].0 |= domain_cause(port.domain));
    let mut places = Vec::with_capacity(circuit.code.len());
    for (number, Component { nodes, is_cycle }) in order.components.iter().enumerate() {
        let reads = order.nodes[nodes.clone()].iter().flat_map(|&node| circuit.reads_of(node));
        let reads = reads.map(|read| by_word[read.word()]);
        let causes = reads.clone().fold(0, |causes, read| causes | read.0);
        let mut turn = reads.filter(|read| read.0 == causes).map(|read| read.1).max().unwrap_or(0);
        let cycle = is_cycle.then_some(number as u32);
        for position in nodes.clone() {
            let node = &circuit.nodes[order.nodes[position] as usize];
            for instruction in node.code.clone() {
                // A cycle stays in one piece.
                if !is_cycle {
                    let kind = circuit.code[instruction as usize].kind();
                    turn += (kind + Compute::KINDS - turn % Compute::KINDS) % Compute::KINDS;
                }
                places.push(Place { causes, turn, position: position as u32, instruction, cycle });
            }
            by_word[words(node.result)].fill((causes, turn));
        }
    }
    places.sort_unstable();
    places
}

pub(super) fn levelise(circuit: &Circuit, inputs: &[Slot]) -> Levelised {
    let order = order(circuit);
    let input_causes = input_causes(circuit, &order, inputs);
    let places = places(circuit, &order, inputs, &input_causes);
    let instruction = |place: &Place| &circuit.code[place.instruction as usize];
    let (mut stages, mut next) = (Vec::new(), 0);
    for places in places.chunk_by(|a, b| (a.causes, a.cycle) == (b.causes, b.cycle)) {
        let mut stage = Stage { causes: places[0].causes, ..Stage::default() };
        for batch in places.chunk_by(|a, b| instruction(a).kind() == instruction(b).kind()) {
            stage.batches.push(next..next + batch.len() as u32);
            next += batch.len() as u32;
        }
        for place in places {
            let node = &circuit.nodes[order.nodes[place.position as usize] as usize];
            if place.instruction + 1 == node.code.end {
                let results = words(node.result).map(|word| word as u32);
                stage.cycle.extend(results.clone().filter(|_| place.cycle.is_some()));
                stage
                    .keepers
                    .extend(node.keeper.into_iter().flat_map(|kept| results.clone().zip(kept..)));
            }
        }
        stages.push(stage);
    }
    Levelised { code: places.iter().map(instruction).cloned().collect(), stages, input_causes }
}

impl Stage {
    pub(super) fn run(&self, code: &[Compute], memory: &mut [u64]) {
        for batch in &self.batches {
            Compute::run_batch(&code[batch.start as usize..batch.end as usize], memory);
        }
    }

    pub(super) fn keep(&self, memory: &mut [u64]) {
        self.keepers.iter().for_each(|&(word, kept)| memory[kept as usize] = memory[word as usize]);
    }
}
