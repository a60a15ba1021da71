//! Clock domains: the state under a top module, grouped by the root of its clock.

use cranelift_entity::SecondaryMap;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use sigweave_ir::{Edge, Name};

use crate::{Cell, Clock, ClockRoot, Clocks, Module, ModuleId, Net, NetBit, Netlist};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum RootKind {
    /// An input of the top.
    Input,
    /// The output of a register or a latch, as of a divider.
    State,
    BlackBox,
    Logic,
    Constant,
}

/// The registers and memories on one root clock. Counts saturate.
#[derive(Clone, Debug)]
pub struct ClockDomain {
    /// The module that the root's path starts in: the top, or one that makes this clock itself.
    pub module: ModuleId,
    pub root: ClockRoot,
    pub kind: RootKind,
    /// The root's name in the source, after its instance path, as in `divider.count[3]`.
    pub name: String,
    /// How many instances of `module` there are. Each has such a domain of its own.
    pub copies: u64,
    pub load: ClockLoad,
}

/// What one copy of a domain clocks. Edges are those of the root.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub struct ClockLoad {
    pub rising_bits: u64,
    pub falling_bits: u64,
    /// How many of those register bits are behind a gate.
    pub gated_bits: u64,
    pub write_ports: u64,
}

impl ClockLoad {
    /// Adds a load that hangs on `clock`.
    fn add(&mut self, mut load: ClockLoad, clock: &Clock) {
        if clock.inverted {
            std::mem::swap(&mut load.rising_bits, &mut load.falling_bits);
        }
        if clock.gated {
            load.gated_bits = load.rising_bits.saturating_add(load.falling_bits);
        }
        self.rising_bits = self.rising_bits.saturating_add(load.rising_bits);
        self.falling_bits = self.falling_bits.saturating_add(load.falling_bits);
        self.gated_bits = self.gated_bits.saturating_add(load.gated_bits);
        self.write_ports = self.write_ports.saturating_add(load.write_ports);
    }
}

type Loads = IndexMap<ClockRoot, ClockLoad>;

impl Netlist {
    /// How many times each module occurs under `tops`, those included. Saturates.
    pub fn occurrences(&self, tops: &[ModuleId]) -> SecondaryMap<ModuleId, u64> {
        let mut counts: SecondaryMap<ModuleId, u64> = SecondaryMap::new();
        tops.iter().for_each(|&top| counts[top] += 1);
        for (id, module) in self.modules.iter().rev() {
            for instance in module.instances.values() {
                counts[instance.module] = counts[instance.module].saturating_add(counts[id]);
            }
        }
        counts
    }
}

impl Clocks<'_> {
    /// The clock domains under `tops`, none of which is inside another. Those of a top come first.
    pub fn domains(&mut self, tops: &[ModuleId]) -> Vec<ClockDomain> {
        let netlist = self.netlist;
        let copies = netlist.occurrences(tops);
        let tops: FxHashSet<ModuleId> = tops.iter().copied().collect();
        let mut on_inputs: SecondaryMap<ModuleId, Loads> = SecondaryMap::new();
        let (mut domains, mut names) = (Vec::new(), FxHashMap::default());
        for module in netlist.modules.keys().filter(|&id| copies[id] > 0) {
            for (root, load) in self.loads(module, &on_inputs).into_iter().rev() {
                if !tops.contains(&module) && self.input_position(&root).is_some() {
                    on_inputs[module].insert(root, load);
                    continue;
                }
                let home = &netlist.modules[root.module];
                let runs = names.entry(root.module).or_insert_with(|| named_runs(home));
                let name =
                    path_prefix(netlist, module, &root) + &bit_name(netlist, home, runs, root.bit);
                let kind = root_kind(home, root.bit.net);
                domains.push(ClockDomain {
                    module,
                    root,
                    kind,
                    name,
                    copies: copies[module],
                    load,
                });
            }
        }
        domains.reverse();
        domains
    }

    /// What hangs on each root in `id`, given what hangs on the inputs of its children.
    fn loads(&mut self, id: ModuleId, on_inputs: &SecondaryMap<ModuleId, Loads>) -> Loads {
        let module = &self.netlist.modules[id];
        let mut pins: Vec<(Net, u32, ClockLoad)> = Vec::new();
        let none = ClockLoad::default();
        for (net, cell) in module.cells.values() {
            let bits = module.graph.width(*net).into();
            match cell {
                Cell::Register(register) => pins.push(match register.edge {
                    Edge::Rising => (register.clock, 0, ClockLoad { rising_bits: bits, ..none }),
                    Edge::Falling => (register.clock, 0, ClockLoad { falling_bits: bits, ..none }),
                }),
                Cell::Memory(memory) => {
                    let load = ClockLoad { write_ports: 1, ..none };
                    pins.extend(memory.writes.iter().map(|port| (port.clock, 0, load)));
                }
                _ => {}
            }
        }
        for (instance, cell) in &module.instances {
            for (root, &load) in &on_inputs[cell.module] {
                pins.extend(self.driver(id, instance, root).map(|net| (net, root.bit.index, load)));
            }
        }
        let mut loads = Loads::default();
        for (net, index, load) in pins {
            let clock = self.trace(id, net, index);
            loads.entry(clock.root.clone()).or_default().add(load, &clock);
        }
        loads
    }
}

fn root_kind(module: &Module, net: Net) -> RootKind {
    match module.cell(net) {
        Some(Cell::Input) => RootKind::Input,
        Some(Cell::Register(_) | Cell::Latch(_)) => RootKind::State,
        Some(Cell::InstanceOutput { .. }) => RootKind::BlackBox,
        _ if module.graph.is_constant(net) => RootKind::Constant,
        _ => RootKind::Logic,
    }
}

fn path_prefix(netlist: &Netlist, mut module: ModuleId, root: &ClockRoot) -> String {
    let step = |&id| {
        let instance = &netlist.modules[module].instances[id];
        module = instance.module;
        format!("{}.", instance.name)
    };
    root.path.iter().map(step).collect()
}

/// Bits `low..low + width` of some net, which the signal `name` holds from its bit `offset` up.
struct NamedRun {
    name: Name,
    low: u32,
    width: u32,
    /// `None` in a signal of one bit.
    offset: Option<u32>,
}

type NamedRuns = FxHashMap<Net, Vec<NamedRun>>;

/// The named runs of each net: those of inputs first, then of signals, then of outputs.
fn named_runs(module: &Module) -> NamedRuns {
    let (graph, mut runs) = (&module.graph, NamedRuns::default());
    let signals = module.names.iter().map(|named| (named.name, named.net));
    let inputs = module.inputs().map(|port| (port.name, port.net));
    for (name, net) in
        inputs.chain(signals).chain(module.outputs().map(|port| (port.name, port.net)))
    {
        let mut next = 0;
        for &part in graph.parts(&net) {
            let ((source, low), width) = (graph.sliced(part), graph.width(part));
            let offset = (graph.width(net) > 1).then_some(next);
            runs.entry(source).or_default().push(NamedRun { name, low, width, offset });
            next += width;
        }
    }
    runs
}

fn bit_name(netlist: &Netlist, module: &Module, runs: &NamedRuns, bit: NetBit) -> String {
    if let Some(value) = module.graph.as_constant(bit.net) {
        return u8::from(value.bit(bit.index)).to_string();
    }
    let holds = |run: &&NamedRun| (run.low..run.low + run.width).contains(&bit.index);
    match (runs.get(&bit.net).into_iter().flatten().find(holds), module.cell(bit.net)) {
        (Some(NamedRun { name, offset: None, .. }), _) => name.to_string(),
        (Some(NamedRun { name, offset: Some(offset), low, .. }), _) => {
            format!("{name}[{}]", offset + bit.index - low)
        }
        (None, Some(&Cell::InstanceOutput { instance, output })) => {
            let instance = &module.instances[instance];
            let port = netlist.modules[instance.module].outputs().nth(output as usize);
            format!("{}.{}", instance.name, port.map_or("", |port| port.name.as_str()))
        }
        (None, _) => "(unnamed)".to_owned(),
    }
}
