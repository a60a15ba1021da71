//! Which bits a run of bits is computed from.

use std::ops::Range;

use sigweave_ir::BinaryOp;
use sigweave_netlist::{Cell, Module, Net, NetBit, Operator};

/// An array with more elements than this counts as read whole by a read of part of an element.
const MOST_SEPARATE_ELEMENTS: u32 = 256;

/// A run of bits of a net.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub(crate) struct Span {
    pub(crate) net: Net,
    pub(crate) low: u32,
    pub(crate) end: u32,
}

impl Span {
    pub(crate) fn new(net: Net, bits: Range<u32>) -> Span {
        Span { net, low: bits.start, end: bits.end }
    }

    pub(crate) fn whole(module: &Module, net: Net) -> Span {
        Span::new(net, 0..module.graph.width(net))
    }

    pub(crate) fn bits(self) -> Range<u32> {
        self.low..self.end
    }
}

/// Visits the bits that logic or a wire computes `span` from. Other leaves have none.
pub(crate) fn sources(module: &Module, span: Span, mut visit: impl FnMut(Span)) {
    let graph = &module.graph;
    let mut visit = |net: Net, bits: Range<u32>| {
        if !bits.is_empty() && !graph.is_constant(net) {
            visit(Span::new(net, bits));
        }
    };
    let (all, width) = (|net: Net| 0..graph.width(net), graph.width(span.net));
    match graph.view(span.net) {
        (Operator::Leaf(_), _) => {
            if let Some(&Cell::Wire(driver)) = module.cell(span.net) {
                visit(driver, span.bits());
            }
        }
        (Operator::Slice { low }, &[whole]) => visit(whole, low + span.low..low + span.end),
        (Operator::Concat, parts) => {
            let offsets = graph.part_offsets(span.net);
            let first = offsets.partition_point(|&offset| offset <= span.low) - 1;
            for (&part, &offset) in
                parts[first..].iter().zip(&offsets[first..]).take_while(|(_, at)| **at < span.end)
            {
                visit(
                    part,
                    span.low.saturating_sub(offset)..graph.width(part).min(span.end - offset),
                );
            }
        }
        (Operator::Not, &[a]) => visit(a, span.bits()),
        (Operator::Binary(op), &[a, b]) => {
            let (of_a, of_b) = match op {
                BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => (span.bits(), span.bits()),
                BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul => (0..span.end, 0..span.end),
                BinaryOp::Shl => (0..span.end, all(b)),
                BinaryOp::ShrU | BinaryOp::ShrS => (span.low..width, all(b)),
                _ => (all(a), all(b)),
            };
            visit(a, of_a);
            visit(b, of_b);
        }
        (Operator::Mux, &[select, yes, no]) => {
            visit(select, 0..1);
            visit(yes, span.bits());
            visit(no, span.bits());
        }
        (Operator::Index, &[array, index])
            if span.end - span.low < width
                && graph.width(array) / width <= MOST_SEPARATE_ELEMENTS =>
        {
            visit(index, all(index));
            all(array)
                .step_by(width as usize)
                .for_each(|at| visit(array, at + span.low..at + span.end));
        }
        (_, operands) => operands.iter().for_each(|&operand| visit(operand, all(operand))),
    }
}

/// The bit that `bit` is a copy of, through wiring, wires and inverters, and whether it is inverted.
pub(crate) fn through_inverters(module: &Module, net: Net, index: u32) -> (NetBit, bool) {
    let (mut bit, mut inverted) = (NetBit::of(&module.graph, net, index), false);
    // A ring of wires has no end, and is no longer than the graph.
    for _ in 0..module.graph.size() {
        let source = match (module.cell(bit.net), module.graph.inverted(bit.net)) {
            (Some(&Cell::Wire(driver)), _) => driver,
            (_, Some(operand)) => {
                inverted = !inverted;
                operand
            }
            _ => break,
        };
        bit = NetBit::of(&module.graph, source, bit.index);
    }
    (bit, inverted)
}
