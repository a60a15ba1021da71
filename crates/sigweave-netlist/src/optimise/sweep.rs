//! Removes the nodes and cells that nothing needs, and the names of what is removed.

use cranelift_entity::{EntityRef, PrimaryMap};
use rustc_hash::FxHashMap;
use sigweave_ir::{Direction, Loc};
use sigweave_logic::Net;

use super::replacements::Operands;
use super::uses::Uses;
use crate::{Cell, Module};

pub(super) fn run(module: &mut Module) {
    let mut live = Uses::of(module);
    let is_pin = |cell: &Cell| matches!(cell, Cell::Input | Cell::InstanceOutput { .. });
    module.cells.values().filter(|(_, cell)| is_pin(cell)).for_each(|&(net, _)| live.add(net));
    let mut names = std::mem::take(&mut module.names);
    let mut dropped = FxHashMap::default();
    names.retain_mut(|named| {
        what_is_left(module, &mut live, &mut dropped, named.net)
            .map(|net| named.net = net)
            .is_some()
    });

    let mut cells = PrimaryMap::new();
    let moved = module.graph.retain(
        |net| live.is_live(net),
        |leaf| cells.push(std::mem::replace(&mut module.cells[leaf], (Net::EMPTY, Cell::Dropped))),
    );
    let new = |net: Net| moved[net.index()];
    for (net, cell) in cells.values_mut() {
        *net = new(*net);
        cell.map_inputs(new);
    }
    names.iter_mut().for_each(|named| named.net = new(named.net));
    let inputs = module.ports.iter_mut().filter(|port| port.direction == Direction::Input);
    inputs.for_each(|port| port.net = new(port.net));
    module.map_roots(|_, net| new(net));
    (module.cells, module.names) = (cells, names);
}

/// A named net with `Dropped` leaves for its dead bits, unless all are dead. Its wiring becomes live.
fn what_is_left(
    module: &mut Module,
    live: &mut Uses,
    dropped: &mut FxHashMap<u32, Net>,
    net: Net,
) -> Option<Net> {
    let is_left = |module: &Module, part: Net| {
        let (source, _) = module.graph.sliced(part);
        module.graph.is_constant(part)
            || live.is_live(source) && !matches!(module.cell(source), Some(Cell::Dropped))
    };
    if live.is_live(net) {
        return (net != Net::EMPTY).then_some(net);
    }
    let mut parts = Operands::from_slice(module.graph.parts(&net));
    if net == Net::EMPTY || !parts.iter().any(|&part| is_left(module, part)) {
        return None;
    }
    for part in &mut parts {
        if !is_left(module, *part) {
            let width = module.graph.width(*part);
            let add = || module.add_cell(Cell::Dropped, width, Loc::NONE).1;
            *part = *dropped.entry(width).or_insert_with(add);
        }
    }
    let net = module.graph.concat(parts);
    module.graph.parts(&net).iter().for_each(|&part| live.add(part));
    live.add(net);
    Some(net)
}
