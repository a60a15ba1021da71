//! Cuts cells down to the bits that are needed.

use std::ops::Range;

use sigweave_ir::Bits;
use sigweave_logic::{Graph, Net};
use smallvec::SmallVec;

use super::demand::{Demand, Runs};
use super::flow::Flow;
use super::replacements::{Replacements, rewrite};
use crate::{Cell, Module};

pub(super) fn run(module: &mut Module, demand: &Demand) -> bool {
    rewrite(module, demand, |module, replacements, net| {
        let width = module.graph.width(net);
        if demand.count(net) == width {
            return None;
        }
        let runs = demand.runs(net, width);
        match module.graph.as_leaf(net) {
            Some(_) => {
                let narrow = narrow_cell(module, net, &runs)?;
                Some(scatter(&mut module.graph, narrow, &runs, net))
            }
            None => narrow_logic(&mut module.graph, replacements, net, runs),
        }
    })
}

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

fn gather_bits(bits: &Bits, runs: &[Range<u32>]) -> Bits {
    let parts: Vec<Bits> =
        runs.iter().map(|run| bits.slice(run.start.into(), run.len() as u32)).collect();
    Bits::concat(parts.iter())
}

fn total(runs: &[Range<u32>]) -> u32 {
    runs.iter().map(|run| run.len() as u32).sum()
}

fn narrow_logic(
    graph: &mut Graph,
    replacements: &mut Replacements,
    net: Net,
    mut runs: Runs,
) -> Option<Net> {
    let (operator, width) = (graph.operator(net), graph.width(net));
    match Flow::of_data(operator) {
        Flow::Whole => return None,
        Flow::Upwards => runs = std::iter::once(0..runs.last()?.end).collect(),
        Flow::Aligned | Flow::Lanes => {}
    }
    if total(&runs) == width {
        return None;
    }
    let mut operands = replacements.operands(graph, net);
    for (position, operand) in operands.iter_mut().enumerate() {
        if Flow::of(operator, position) != Flow::Whole {
            let lanes = (0..graph.width(*operand)).step_by(width as usize);
            let in_lane = |low| runs.iter().map(move |run| low + run.start..low + run.end);
            *operand = gather(graph, *operand, &lanes.flat_map(in_lane).collect::<Runs>());
        }
    }
    let narrow = graph.apply(operator, total(&runs), &operands);
    Some(scatter(graph, narrow, &runs, net))
}

/// A new cell with only the `runs` of the one that drives `net`, if that is a kind that can be cut.
pub(super) fn narrow_cell(module: &mut Module, net: Net, runs: &[Range<u32>]) -> Option<Net> {
    let divisible =
        |cell: &&Cell| matches!(cell, Cell::Wire(_) | Cell::Register(_) | Cell::Latch(_));
    let mut cell = module.cell(net).filter(divisible)?.clone();
    let mut cut = |net: &mut Net| *net = gather(&mut module.graph, *net, runs);
    let cut_bits = |bits: &mut Bits| *bits = gather_bits(bits, runs);
    match &mut cell {
        Cell::Register(register) => {
            cut(&mut register.data);
            register.asynchronous.iter_mut().for_each(|control| cut(&mut control.value));
            register.reset.iter_mut().for_each(|reset| cut_bits(&mut reset.value));
            register.start.iter_mut().for_each(cut_bits);
        }
        Cell::Latch(latch) => {
            cut(&mut latch.data);
            latch.start.iter_mut().for_each(cut_bits);
        }
        Cell::Wire(driver) => cut(driver),
        _ => {}
    }
    Some(module.add_cell(cell, total(runs), module.graph.loc(net)).1)
}
