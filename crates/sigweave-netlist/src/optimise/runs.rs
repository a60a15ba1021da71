//! Sets of a net's bits, and the wiring that takes them out and puts them back.

use std::ops::Range;

use sigweave_ir::Bits;
use sigweave_logic::{Graph, Net};
use smallvec::SmallVec;

/// Runs of bits, lowest first.
pub(super) type Runs = SmallVec<[Range<u32>; 2]>;

/// The `runs` of `net`, side by side.
pub(super) fn gather(graph: &mut Graph, net: Net, runs: &[Range<u32>]) -> Net {
    let parts: SmallVec<[Net; 8]> =
        runs.iter().map(|run| graph.slice(net, run.start, run.len() as u32)).collect();
    graph.concat(parts)
}

/// `background` with the bits of `narrow` spread over its `runs`.
pub(super) fn scatter(graph: &mut Graph, narrow: Net, runs: &[Range<u32>], background: Net) -> Net {
    let mut parts: SmallVec<[Net; 8]> = SmallVec::new();
    let (mut end, mut taken) = (0, 0);
    for run in runs {
        parts.push(graph.slice(background, end, run.start - end));
        parts.push(graph.slice(narrow, taken, run.len() as u32));
        (end, taken) = (run.end, taken + run.len() as u32);
    }
    parts.push(graph.slice(background, end, graph.width(background) - end));
    graph.concat(parts)
}

pub(super) fn gather_bits(bits: &Bits, runs: &[Range<u32>]) -> Bits {
    let parts: Vec<Bits> =
        runs.iter().map(|run| bits.slice(run.start.into(), run.len() as u32)).collect();
    Bits::concat(parts.iter())
}

pub(super) fn total(runs: &[Range<u32>]) -> u32 {
    runs.iter().map(|run| run.len() as u32).sum()
}

/// The bits below `width` that are in none of `runs`.
pub(super) fn complement(runs: &[Range<u32>], width: u32) -> Runs {
    let starts = [0].into_iter().chain(runs.iter().map(|run| run.end));
    let ends = runs.iter().map(|run| run.start).chain([width]);
    starts.zip(ends).map(|(start, end)| start..end).filter(|run| !run.is_empty()).collect()
}

/// The runs of `bits` in which `mask`, given as words, has `value`.
pub(super) fn runs_in(mask: &[u64], bits: Range<u32>, value: bool) -> Runs {
    let mut runs = Runs::new();
    let mut at = bits.start;
    while at < bits.end {
        let start = next_bit(mask, at..bits.end, value);
        at = next_bit(mask, start..bits.end, !value);
        runs.extend((start < at).then_some(start..at));
    }
    runs
}

/// The first of `bits` that has `value` in `mask`, or their end.
fn next_bit(mask: &[u64], bits: Range<u32>, value: bool) -> u32 {
    let mut at = bits.start;
    while at < bits.end {
        let word = mask[at as usize / 64];
        match (if value { word } else { !word }) >> (at % 64) {
            0 => at = (at / 64 + 1) * 64,
            found => return bits.end.min(at + found.trailing_zeros()),
        }
    }
    bits.end
}
