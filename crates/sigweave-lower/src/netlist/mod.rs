//! From lowered modules to a netlist.

mod conflicts;
mod elements;
mod rams;
mod translate;

use petgraph::graph::DiGraph;
use petgraph::visit::DfsPostOrder;
use rustc_hash::FxHashMap;
use sigweave_drive::{Delays, combine_drives};
use sigweave_ir::{Body, Design, Diagnostic, Name, OpKind, Port, Unit};
use sigweave_netlist::{Module, ModuleId, Netlist};

use crate::parallel::largest_first;

/// What an instance needs to know about its module.
struct Interface {
    id: ModuleId,
    ports: Vec<Port>,
}

type Interfaces = FxHashMap<Name, Interface>;

/// The netlist of `tops` and all under them, whose processes and references must be lowered, and what
/// keeps it from being right. Each raw module goes through `finish` on the thread that made it.
///
/// Boolean assertions in the modules become checks if `keep_assertions` is set.
pub fn to_netlist(
    mut design: Design,
    tops: &[Name],
    keep_assertions: bool,
    finish: impl Fn(&mut Module) + Sync,
) -> (Netlist, Vec<Diagnostic>) {
    let order = children_first(&design, tops);
    let units: Vec<Unit> = order.iter().filter_map(|name| design.units.swap_remove(name)).collect();
    let interface = |(at, unit): (usize, &Unit)| {
        (unit.name, Interface { id: ModuleId::from_u32(at as u32), ports: unit.ports.clone() })
    };
    let interfaces: Interfaces = units.iter().enumerate().map(interface).collect();
    let translated = largest_first(
        units,
        |unit| unit.body.ops.len(),
        |mut unit| {
            let overlaps = combine_drives(&mut unit, Delays::Ignore);
            let (mut module, errors) =
                translate::translate(&unit, &interfaces, &overlaps, keep_assertions);
            let name = unit.name;
            drop(unit);
            finish(&mut module);
            (module, errors.into_iter().map(move |error| error.in_module(name)))
        },
    );
    let (modules, errors): (Vec<_>, Vec<_>) = translated.into_iter().unzip();
    let tops = tops.iter().filter_map(|top| interfaces.get(top)).map(|top| top.id).collect();
    let netlist = Netlist { modules: modules.into_iter().collect(), tops, sources: design.sources };
    (netlist, errors.into_iter().flatten().collect())
}

/// The units that `unit` names.
pub(crate) fn dependencies(unit: &Unit) -> impl Iterator<Item = Name> {
    unit.body.walk(Body::ROOT).filter_map(|op| match &unit.body[op].kind {
        OpKind::Instance(instance) => Some(instance.module),
        OpKind::Call(name) | OpKind::GlobalSignal(name) => Some(*name),
        _ => None,
    })
}

/// `tops` and the units that they need, each after those that it needs itself.
pub fn children_first(design: &Design, tops: &[Name]) -> Vec<Name> {
    let needs = largest_first(
        design.units.values(),
        |unit| unit.body.ops.len(),
        |unit| {
            dependencies(unit)
                .filter_map(|name| design.units.get_index_of(&name))
                .collect::<Vec<_>>()
        },
    );
    let mut graph = DiGraph::<Name, ()>::new();
    let nodes: Vec<_> = design.units.keys().map(|&name| graph.add_node(name)).collect();
    for (&user, needed) in nodes.iter().zip(needs) {
        graph.extend_with_edges(needed.into_iter().map(|needed| (user, nodes[needed])));
    }
    let (mut search, mut order) = (DfsPostOrder::empty(&graph), Vec::new());
    for top in tops.iter().filter_map(|top| design.units.get_index_of(top)) {
        search.move_to(nodes[top]);
        order.extend(std::iter::from_fn(|| search.next(&graph)).map(|node| graph[node]));
    }
    order
}
