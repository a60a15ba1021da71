//! Logic depth.

use cranelift_entity::SecondaryMap;

use crate::{Module, Net, Operator};

impl Module {
    /// The most word-level cells on one path between ports, state elements and the pins of instances.
    /// A combinational loop is cut at one point.
    pub fn logic_depth(&self) -> u32 {
        let graph = &self.graph;
        let mut depths: SecondaryMap<Net, u32> = SecondaryMap::with_capacity(graph.size());
        for net in graph.nets() {
            let (operator, operands) = graph.view(net);
            let is_cell = !operator.is_wiring() && !matches!(operator, Operator::Leaf(_));
            let before = operands.iter().map(|&operand| depths[operand]).max().unwrap_or(0);
            depths[net] = before + u32::from(is_cell);
        }
        depths.values().copied().max().unwrap_or(0)
    }
}
