//! Which bits of a module its outputs, checks and instances depend on.

use std::collections::BTreeMap;
use std::ops::Range;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use sigweave_netlist::{Cell, Module, ModuleId, Net, Netlist};
use sigweave_trace::Runs;

use super::{Span, sources};

/// The needed bits of the leaves of some modules. An instance needs the inputs that its module needs.
pub(crate) struct Demands(SecondaryMap<ModuleId, FxHashMap<Net, Runs>>);

impl Demands {
    /// Works out the modules that are `wanted`, and those under them.
    pub(crate) fn new(netlist: &Netlist, wanted: impl Iterator<Item = ModuleId>) -> Demands {
        let mut is_wanted: SecondaryMap<ModuleId, bool> = SecondaryMap::new();
        wanted.for_each(|module| is_wanted[module] = true);
        for (id, module) in netlist.modules.iter().rev() {
            for instance in module.instances.values() {
                is_wanted[instance.module] |= is_wanted[id];
            }
        }
        let mut demands = Demands(SecondaryMap::new());
        for (id, module) in netlist.modules.iter().filter(|&(id, _)| is_wanted[id]) {
            demands.0[id] = needed(module, demands.roots(netlist, module));
        }
        demands
    }

    pub(crate) fn of(&self, module: ModuleId, leaf: Net) -> Runs {
        self.0[module].get(&leaf).cloned().unwrap_or_default()
    }

    fn roots(&self, netlist: &Netlist, module: &Module) -> Vec<Span> {
        let ports = module
            .ports
            .iter()
            .filter(|_| module.black_box)
            .chain(module.outputs())
            .map(|port| port.net);
        let checks = module.checks.iter().flat_map(|check| [check.condition, check.enable]);
        let mut roots: Vec<Span> =
            ports.chain(checks).map(|net| Span::whole(module, net)).collect();
        for instance in module.instances.values() {
            for (&net, port) in
                instance.inputs.iter().zip(netlist.modules[instance.module].inputs())
            {
                roots.extend(
                    self.of(instance.module, port.net)
                        .iter()
                        .map(|bits| Span::new(net, bits.clone())),
                );
            }
        }
        roots
    }
}

/// Works from the newest net down, so that a net is mostly visited once, with all that its users need.
fn needed(module: &Module, roots: Vec<Span>) -> FxHashMap<Net, Runs> {
    let mut pending: BTreeMap<Net, Vec<Range<u32>>> = BTreeMap::new();
    roots.into_iter().for_each(|root| pending.entry(root.net).or_default().push(root.bits()));
    let mut seen: FxHashMap<Net, Runs> = FxHashMap::default();
    while let Some((net, asked)) = pending.pop_last() {
        let known = seen.entry(net).or_default();
        let (new, is_first) = (Runs::from_iter(asked).without(known), known.is_empty());
        *known = known.union(&new);
        let mut need = |span: Span| pending.entry(span.net).or_default().push(span.bits());
        let data = match module.cell(net) {
            Some(Cell::Register(register)) => Some(register.data),
            Some(Cell::Latch(latch)) => Some(latch.data),
            _ => None,
        };
        for bits in new.iter() {
            sources(module, Span::new(net, bits.clone()), &mut need);
            data.into_iter().for_each(|data| need(Span::new(data, bits.clone())));
        }
        if let Some(cell) = module
            .cell(net)
            .filter(|cell| is_first && !new.is_empty() && !matches!(cell, Cell::Wire(_)))
        {
            let mut data = data;
            cell.for_each_input(|input| {
                if data.take_if(|data| *data == input).is_none() {
                    need(Span::whole(module, input));
                }
            });
        }
    }
    seen.retain(|&net, _| module.graph.as_leaf(net).is_some());
    seen
}
