//! Which bits of each cell the module's roots depend on.

use std::ops::Range;

use cranelift_entity::EntityRef;
use sigweave_logic::{Net, Operator};

use super::flow::Flow;
use super::runs::{Runs, runs_in};
use crate::{Cell, Module};

#[derive(Clone, Copy, Default)]
struct Entry {
    /// How many bits are needed.
    count: u32,
    /// Where the mask starts in `words`. There is one only while some bits are needed and some not.
    first_word: u32,
}

/// Wiring passes demand on, and only notes when all of it is needed.
pub(super) struct Demand {
    entries: Vec<Entry>,
    words: Vec<u64>,
    /// Bits that have become needed, and whether they were their net's first.
    pending: Vec<(Net, Range<u32>, bool)>,
}

impl Demand {
    pub(super) fn of(module: &Module) -> Demand {
        let entries = vec![Entry::default(); module.graph.size()];
        let mut demand = Demand { entries, words: Vec::new(), pending: Vec::new() };
        module.roots().for_each(|net| demand.need_all(module, net));
        while let Some((net, bits, first)) = demand.pending.pop() {
            match module.cell(net) {
                Some(cell) => demand.pass_through_cell(module, cell, bits, first),
                None => demand.pass_through_logic(module, net, bits, first),
            }
        }
        demand
    }

    /// How many bits of a net that is not wiring are needed.
    pub(super) fn count(&self, net: Net) -> u32 {
        self.entries.get(net.index()).map_or(0, |entry| entry.count)
    }

    /// The needed bits of a net of `width` bits that is not wiring.
    pub(super) fn runs(&self, net: Net, width: u32) -> Runs {
        match self.count(net) {
            0 => Runs::new(),
            count if count == width => std::iter::once(0..width).collect(),
            _ => self.runs_within(net, 0..width, true),
        }
    }

    fn runs_within(&self, net: Net, bits: Range<u32>, needed: bool) -> Runs {
        let mask = &self.words[self.entries[net.index()].first_word as usize..];
        runs_in(mask, bits, needed)
    }

    fn need_all(&mut self, module: &Module, net: Net) {
        self.need(module, net, 0..module.graph.width(net));
    }

    fn need(&mut self, module: &Module, net: Net, bits: Range<u32>) {
        let graph = &module.graph;
        let (width, entry) = (graph.width(net), &mut self.entries[net.index()]);
        if entry.count == width {
            return;
        }
        let (operator, all) = (graph.operator(net), bits.len() == width as usize);
        if all && entry.count == 0 {
            entry.count = width;
        }
        match operator {
            Operator::Constant(_) => {}
            Operator::Slice { low } => {
                self.need(module, graph.operands(net)[0], low + bits.start..low + bits.end);
            }
            Operator::Concat => {
                let offsets = graph.part_offsets(net);
                let first = offsets.partition_point(|&offset| offset <= bits.start) - 1;
                let parts = graph.operands(net)[first..].iter().zip(&offsets[first..]);
                for (&part, &low) in parts.take_while(|(_, low)| **low < bits.end) {
                    let end = graph.width(part).min(bits.end - low);
                    self.need(module, part, bits.start.saturating_sub(low)..end);
                }
            }
            _ if entry.count == width => self.pending.push((net, bits, true)),
            _ => self.mark(net, width, bits),
        }
    }

    fn mark(&mut self, net: Net, width: u32, bits: Range<u32>) {
        if self.count(net) == 0 {
            self.entries[net.index()].first_word = self.words.len() as u32;
            self.words.resize(self.words.len() + width.div_ceil(64) as usize, 0);
        }
        for run in self.runs_within(net, bits, false) {
            let entry = &mut self.entries[net.index()];
            set_bits(&mut self.words[entry.first_word as usize..], run.clone());
            self.pending.push((net, run.clone(), entry.count == 0));
            entry.count += run.len() as u32;
        }
    }

    fn pass_through_logic(&mut self, module: &Module, net: Net, bits: Range<u32>, first: bool) {
        let (operator, operands) = module.graph.view(net);
        for (position, &operand) in operands.iter().enumerate() {
            match Flow::of(operator, position) {
                Flow::Aligned => self.need(module, operand, bits.clone()),
                Flow::Upwards => self.need(module, operand, 0..bits.end),
                Flow::Lanes if bits.len() < module.graph.width(net) as usize => {
                    let step = module.graph.width(net) as usize;
                    for low in (0..module.graph.width(operand)).step_by(step) {
                        self.need(module, operand, low + bits.start..low + bits.end);
                    }
                }
                Flow::Lanes | Flow::Whole if first => self.need_all(module, operand),
                Flow::Lanes | Flow::Whole => {}
            }
        }
    }

    fn pass_through_cell(&mut self, module: &Module, cell: &Cell, bits: Range<u32>, first: bool) {
        cell.for_each_data_input(|net| self.need(module, net, bits.clone()));
        if first {
            cell.for_each_control_input(|net| self.need_all(module, net));
        }
    }
}

fn set_bits(mask: &mut [u64], bits: Range<u32>) {
    let mut at = bits.start;
    while at < bits.end {
        let count = (64 - at % 64).min(bits.end - at);
        mask[at as usize / 64] |= u64::MAX >> (64 - count) << (at % 64);
        at += count;
    }
}

impl Cell {
    /// Visits the inputs that are as wide as the cell, and reach it bit by bit.
    fn for_each_data_input(&self, mut visit: impl FnMut(Net)) {
        match self {
            Cell::Wire(driver) => visit(*driver),
            Cell::Latch(latch) => visit(latch.data),
            Cell::Register(register) => {
                visit(register.data);
                register.asynchronous.iter().for_each(|control| visit(control.value));
            }
            _ => {}
        }
    }

    /// Visits the other inputs.
    fn for_each_control_input(&self, mut visit: impl FnMut(Net)) {
        match self {
            Cell::Wire(_) => {}
            Cell::Latch(latch) => visit(latch.enable),
            Cell::Register(register) => {
                let reset = register.reset.as_ref().map(|reset| reset.active);
                let controls = register.asynchronous.iter().map(|control| control.active);
                [register.clock, register.enable]
                    .into_iter()
                    .chain(reset)
                    .chain(controls)
                    .for_each(visit);
            }
            _ => self.for_each_input(visit),
        }
    }
}
