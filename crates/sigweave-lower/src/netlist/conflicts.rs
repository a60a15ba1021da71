//! Tells which bits with two drivers are read.

use bitvec::bitvec;
use bitvec::vec::BitVec;
use rustc_hash::FxHashMap;
use sigweave_drive::Overlap;
use sigweave_ir::{Body, Diagnostic, Loc, Name, code};
use sigweave_logic::Net;
use sigweave_netlist::Module;
use sigweave_trace::describe;

use crate::symbolic::leaf_reads;

/// An error for each overlap in bits that a port, an instance or another signal is computed from.
/// Each overlap comes with its signal's wire in the raw `module`.
pub(super) fn conflicts<'a>(
    body: &Body,
    module: &Module,
    overlaps: impl Iterator<Item = (&'a Overlap, Net)> + Clone,
) -> Vec<Diagnostic> {
    let graph = &module.graph;
    let mut read: FxHashMap<Net, BitVec> =
        overlaps.clone().map(|(_, wire)| (wire, bitvec![0; graph.width(wire) as usize])).collect();
    if read.is_empty() {
        return Vec::new();
    }
    let mut roots: Vec<Net> = module.outputs().map(|port| port.net).collect();
    roots.extend(module.instances.values().flat_map(|instance| &instance.inputs));
    roots.extend(module.checks.iter().flat_map(|check| [check.condition, check.enable]));
    module.cells.values().for_each(|(_, cell)| cell.for_each_input(|net| roots.push(net)));
    let cone = graph.cone(roots.iter().copied(), |_| true);
    for (leaf, bits) in leaf_reads(graph, &roots, &cone) {
        if let Some(mask) = read.get_mut(&leaf) {
            mask[bits.start as usize..bits.end as usize].fill(true);
        }
    }
    let is_read = |overlap: &Overlap, wire: Net| {
        overlap.bits.iter().any(|bits| read[&wire][bits.start as usize..bits.end as usize].any())
    };
    overlaps
        .filter(|&(overlap, wire)| is_read(overlap, wire))
        .map(|(overlap, _)| error(body, overlap))
        .collect()
}

fn error(body: &Body, overlap: &Overlap) -> Diagnostic {
    let declaration = body.defining_op(overlap.signal);
    let name = declaration.and_then(|op| op.name).unwrap_or_else(|| Name::from("(unnamed)"));
    let ty = body.ty(overlap.signal);
    let bits = describe(&name, ty.referent().unwrap_or(ty), &overlap.bits);
    let mut drivers = overlap.drivers.clone();
    drivers.sort_unstable();
    let message = format!("{} drivers meet on {bits}", drivers.len());
    let loc = drivers.pop().unwrap_or(Loc::NONE).or(declaration.map_or(Loc::NONE, |op| op.loc));
    let error = Diagnostic::error(code::MULTIPLE_DRIVERS, loc, message)
        .on_signal(name, overlap.bits.clone());
    drivers.into_iter().fold(error, |error, driver| error.with_related(driver, "also driven here"))
}
