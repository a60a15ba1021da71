//! Addresses that count down from the last element, as all those into an ascending array do.

use sigweave_ir::BinaryOp::Sub;
use sigweave_ir::index_width;
use sigweave_logic::{Comparison, Graph, Net, Operator};

/// What turning `length` elements round does for `address`: 1 if it saves a subtraction or an
/// inversion, -1 if it takes one, and 0 otherwise.
pub(super) fn gain(graph: &mut Graph, address: Net, length: u32) -> i64 {
    if !counts_down(graph, address) {
        return -i64::from(!graph.is_constant(address));
    }
    let mirrored = mirrored(graph, address, length);
    i64::from(!counts_down(graph, mirrored))
}

/// Whether any part of `address` is a constant minus something.
fn counts_down(graph: &mut Graph, address: Net) -> bool {
    let address = Saturated::of(graph, address).map_or(address, |saturated| saturated.wide);
    graph.parts(&address).iter().any(|&part| match graph.view(graph.sliced(part).0) {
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
        None => {
            let whole = from_last(graph, address, length);
            if counts_down(graph, whole) { by_rows(graph, address, length) } else { whole }
        }
    };
    graph.slice(mirrored, 0, graph.significant_width(mirrored).max(1))
}

/// Mirrors the row and the column apart, for the longest rows whose length is a power of two.
fn by_rows(graph: &mut Graph, address: Net, length: u32) -> Net {
    let bits = length.trailing_zeros();
    let column = graph.slice(address, 0, bits);
    let mut parts = graph.parts(&column).to_vec();
    parts.iter_mut().for_each(|part| *part = inverse(graph, *part));
    let row = graph.slice(address, bits, graph.width(address).saturating_sub(bits));
    parts.push(if length.is_power_of_two() { row } else { from_last(graph, row, length >> bits) });
    graph.concat(parts)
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
