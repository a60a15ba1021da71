//! Addresses that count down from the last element, as all those into an ascending array do.

use sigweave_ir::BinaryOp::Sub;
use sigweave_ir::index_width;
use sigweave_logic::{Comparison, Graph, Net, Operator};

/// Whether `address` looks like a constant minus something.
pub(super) fn counts_down(graph: &mut Graph, address: Net) -> bool {
    let address = Saturated::of(graph, address).map_or(address, |saturated| saturated.wide);
    let variable = graph.parts(&address).iter().filter(|&&part| !graph.is_constant(part));
    variable.take(1).any(|&part| match graph.view(graph.sliced(part).0) {
        (Operator::Binary(Sub), &[minuend, _]) => graph.is_constant(minuend),
        (operator, _) => operator == Operator::Not,
    })
}

/// The address of the same element among `length` in the opposite order. One past the end stays so.
pub(super) fn mirrored(graph: &mut Graph, address: Net, length: u32) -> Net {
    let bits = index_width(length);
    let mirrored = match Saturated::of(graph, address).filter(|saturated| saturated.bits == bits) {
        // All ones is past the end, and so is whatever it stands for.
        Some(Saturated { wide, .. }) if !length.is_power_of_two() => from_last(graph, wide, length),
        Some(Saturated { wide, .. }) => {
            let index = from_last(graph, wide, length);
            let fits = graph.is_below(index, length.into());
            let (low, first) = (graph.slice(index, 0, bits), graph.zero(bits));
            graph.mux(fits, low, first)
        }
        None if length.is_power_of_two() => {
            let address = graph.resize(address, graph.width(address).max(bits), false);
            let low = graph.slice(address, 0, bits);
            let mut parts = graph.parts(&low).to_vec();
            parts.iter_mut().for_each(|part| *part = inverse(graph, *part));
            let low = graph.concat(parts);
            graph.overlay(address, 0, low)
        }
        None => from_last(graph, address, length),
    };
    graph.slice(mirrored, 0, graph.significant_width(mirrored).max(1))
}

fn inverse(graph: &mut Graph, part: Net) -> Net {
    let (source, low) = graph.sliced(part);
    match graph.inverted(source) {
        Some(plain) => graph.slice(plain, low, graph.width(part)),
        None => graph.not(part),
    }
}

/// `length - 1 - address`. It wraps, and so swaps the addresses past the end among themselves.
fn from_last(graph: &mut Graph, address: Net, length: u32) -> Net {
    let width = graph.width(address).max(index_width(length));
    let (last, address) =
        (graph.number(width, (length - 1).into()), graph.resize(address, width, false));
    graph.binary(Sub, last, address)
}

/// An index that is cut to its low `bits`, or is all ones if it does not fit in them.
struct Saturated {
    wide: Net,
    bits: u32,
}

impl Saturated {
    fn of(graph: &mut Graph, address: Net) -> Option<Saturated> {
        let (Operator::Mux, &[fits, low, ones]) = graph.view(address) else { return None };
        let (Operator::Compare(Comparison::Equal), &[high, zero]) = graph.view(fits) else {
            return None;
        };
        (graph.is_ones(ones) && graph.is_zero(zero))
            .then(|| Saturated { wide: graph.concat([low, high]), bits: graph.width(low) })
    }
}
