//! The source names of registers, latches and loops, which cells do not carry themselves.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};
use sigweave_ir::{Bits, Name};
use sigweave_netlist::{Cell, Module, Net};

const UNNAMED: &str = "(unnamed)";

/// For each register, latch and wire: the names that its bits go by, and how many bits each has.
pub(crate) type Owners = FxHashMap<Net, Vec<(Name, u32)>>;

/// Gives each bit one of its names. `other` is the same module on the other side, whose names win a tie.
pub(crate) fn owners(module: &Module, other: Option<&Module>) -> Owners {
    let graph = &module.graph;
    let mut unowned: FxHashMap<Net, Bits> = (module.cells.values())
        .filter(|(_, cell)| matches!(cell, Cell::Register(_) | Cell::Latch(_) | Cell::Wire(_)))
        .map(|&(net, _)| (net, Bits::ones(graph.width(net))))
        .collect();
    let ports: FxHashSet<Name> = module.ports.iter().map(|port| port.name).collect();
    let shared: FxHashSet<Name> =
        other.iter().flat_map(|other| &other.names).map(|it| it.name).collect();
    let signals = module.names.iter().map(|it| (it.name, it.net, it.declared));
    let mut names: Vec<_> =
        signals.chain(module.outputs().map(|port| (port.name, port.net, true))).collect();
    // A port, or a signal with other bits besides, is more likely a copy than the register itself.
    names.sort_by_cached_key(|(name, net, declared)| {
        let is_own = |&part: &Net| unowned.contains_key(&graph.sliced(part).0);
        let whole = graph.parts(net).iter().all(is_own);
        let sliced = graph.sliced(*net).0 != *net;
        Reverse((*declared, whole, !sliced, !ports.contains(name), shared.contains(name)))
    });
    let mut owners = Owners::default();
    for (name, net, _) in &names {
        for &part in graph.parts(net) {
            let ((cell, low), width) = (graph.sliced(part), graph.width(part));
            let Some(bits) = unowned.get_mut(&cell) else { continue };
            let count = bits.slice(low.into(), width).count_ones();
            bits.set_slice(low, &Bits::zero(width));
            owners.entry(cell).or_default().extend((count > 0).then_some((*name, count)));
        }
    }
    for (cell, bits) in unowned.into_iter().filter(|(_, bits)| !bits.is_zero()) {
        owners.entry(cell).or_default().push((UNNAMED.into(), bits.count_ones()));
    }
    owners
}
