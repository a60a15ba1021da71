//! How much hardware a module holds.

use std::iter::Sum;

use sigweave_logic::Operator;

use crate::{Cell, Module, Netlist};

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Statistics {
    /// Logic cells, registers, latches and memories. A memory's read ports are part of it.
    pub cells: u64,
    pub instances: u64,
    pub register_bits: u64,
    pub latch_bits: u64,
    pub memories: u64,
    pub memory_bits: u64,
}

impl Sum for Statistics {
    fn sum<I: Iterator<Item = Statistics>>(parts: I) -> Statistics {
        parts.fold(Statistics::default(), |a, b| Statistics {
            cells: a.cells + b.cells,
            instances: a.instances + b.instances,
            register_bits: a.register_bits + b.register_bits,
            latch_bits: a.latch_bits + b.latch_bits,
            memories: a.memories + b.memories,
            memory_bits: a.memory_bits + b.memory_bits,
        })
    }
}

impl Module {
    /// Counts what is in this module itself, and not what is inside its instances.
    pub fn statistics(&self) -> Statistics {
        let logic = self.graph.nets().map(|net| self.graph.operator(net)).filter(|operator| {
            !operator.is_wiring() && !matches!(operator, Operator::Leaf(_) | Operator::Read)
        });
        let mut counts = Statistics {
            cells: logic.count() as u64,
            instances: self.instances.len() as u64,
            ..Statistics::default()
        };
        for (net, cell) in self.cells.values() {
            let bits = u64::from(self.graph.width(*net));
            match cell {
                Cell::Register(_) => counts.register_bits += bits,
                Cell::Latch(_) => counts.latch_bits += bits,
                Cell::Memory(_) => {
                    counts.memories += 1;
                    counts.memory_bits += bits;
                }
                _ => continue,
            }
            counts.cells += 1;
        }
        counts
    }
}

impl Netlist {
    /// Counts each module once, however often it is instantiated.
    pub fn statistics(&self) -> Statistics {
        self.modules.values().map(Module::statistics).sum()
    }
}
