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

pub(super) struct Stage {
    pub causes: Causes,
    pub code: Range<usize>,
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

/// The causes and the level of each component.
fn rank(
    circuit: &Circuit,
    order: &Order,
    inputs: &[Slot],
    input_causes: &[Causes],
) -> Vec<(Causes, u32)> {
    let mut by_word: Vec<(Causes, u32)> = vec![(0, 0); circuit.layout.size as usize];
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
    let rank = |component: &Component| {
        let nodes = &order.nodes[component.nodes.clone()];
        let reads =
            nodes.iter().flat_map(|&node| circuit.reads_of(node)).map(|read| by_word[read.word()]);
        let rank =
            reads.fold((0, 0), |(causes, level), read| (causes | read.0, level.max(read.1 + 1)));
        nodes
            .iter()
            .for_each(|&node| by_word[words(circuit.nodes[node as usize].result)].fill(rank));
        rank
    };
    order.components.iter().map(rank).collect()
}

pub(super) fn levelise(circuit: &Circuit, inputs: &[Slot]) -> Levelised {
    let order = order(circuit);
    let input_causes = input_causes(circuit, &order, inputs);
    let ranks = rank(circuit, &order, inputs, &input_causes);
    let code_of = |node: u32| {
        let code = &circuit.nodes[node as usize].code;
        &circuit.code[code.start as usize..code.end as usize]
    };
    // A component has all the causes of what it reads, so this keeps it after that. Within a level,
    // like instructions stand together, which the processor predicts well.
    let mut sorted: Vec<_> = (ranks.iter().zip(&order.components).enumerate())
        .map(|(at, (&(causes, level), component))| {
            (
                causes,
                level,
                code_of(order.nodes[component.nodes.start]).first().map(Compute::kind),
                at as u32,
            )
        })
        .collect();
    sorted.sort_unstable();
    let (mut code, mut stages) = (Vec::with_capacity(circuit.code.len()), Vec::<Stage>::new());
    for (causes, _, _, at) in sorted {
        let Component { nodes, is_cycle } = &order.components[at as usize];
        let stage = match stages.last_mut() {
            Some(last) if last.causes == causes && last.cycle.is_empty() && !is_cycle => last,
            _ => stages.push_mut(Stage {
                causes,
                code: code.len()..code.len(),
                cycle: Vec::new(),
                keepers: Vec::new(),
            }),
        };
        for &number in &order.nodes[nodes.clone()] {
            let node = &circuit.nodes[number as usize];
            let results = words(node.result).map(|word| word as u32);
            code.extend_from_slice(code_of(number));
            stage.cycle.extend(results.clone().filter(|_| *is_cycle));
            stage
                .keepers
                .extend(node.keeper.into_iter().flat_map(|kept| results.clone().zip(kept..)));
        }
        stage.code.end = code.len();
    }
    Levelised { code, stages, input_causes }
}

impl Stage {
    #[inline]
    pub(super) fn run(&self, code: &[Compute], memory: &mut [u64]) {
        for compute in &code[self.code.clone()] {
            compute.run(memory);
        }
    }

    pub(super) fn keep(&self, memory: &mut [u64]) {
        self.keepers.iter().for_each(|&(word, kept)| memory[kept as usize] = memory[word as usize]);
    }
}
