//! The clock domain of each register and memory of each instance.

use std::rc::Rc;

use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use rustc_hash::FxHashMap;
use sigweave_netlist::{Cell, Clocks, ModuleId, Net, NetBit};

use crate::Subject;
use crate::structure::{Context, Instances, Names, Span, Users};

/// How many runs of bits, registers and instances may be visited for one top.
const MOST_STEPS: u64 = 5_000_000;

/// A root clock, or a group of related ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub(super) struct Domain(u32);
entity_impl!(Domain);

/// A register or a memory of one instance, by its leaf.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub(super) struct Element {
    pub(super) context: Context,
    pub(super) net: Net,
}

/// The ports of a module, by position.
pub(super) struct Ports {
    pub(super) inputs: Vec<Net>,
    pub(super) outputs: Vec<Net>,
    pub(super) positions: FxHashMap<Net, usize>,
}

pub(super) struct Walker<'a, 'c> {
    pub(super) instances: Instances<'a>,
    subject: &'a Subject<'a>,
    clocks: &'c mut Clocks<'a>,
    names: PrimaryMap<Domain, String>,
    /// `None` for a clock that is tied off.
    of_clocks: FxHashMap<(Context, Net), Option<Domain>>,
    of_roots: FxHashMap<(Context, NetBit), Domain>,
    of_groups: FxHashMap<usize, Domain>,
    users: FxHashMap<ModuleId, Rc<Users>>,
    ports: FxHashMap<ModuleId, Rc<Ports>>,
    steps: u64,
}

impl<'a, 'c> Walker<'a, 'c> {
    pub(super) fn new(
        subject: &'a Subject,
        top: ModuleId,
        clocks: &'c mut Clocks<'a>,
    ) -> Walker<'a, 'c> {
        let (names, of_clocks, of_roots, of_groups, users, ports) = Default::default();
        let instances = Instances::new(&subject.netlist, top);
        Walker {
            instances,
            subject,
            clocks,
            names,
            of_clocks,
            of_roots,
            of_groups,
            users,
            ports,
            steps: 0,
        }
    }

    /// Counts a step, and says whether it may be taken.
    pub(super) fn step(&mut self) -> bool {
        self.steps += 1;
        !self.is_exhausted()
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.steps > MOST_STEPS
    }

    pub(super) fn name(&self, domain: Domain) -> &str {
        &self.names[domain]
    }

    pub(super) fn users(&mut self, context: Context) -> Rc<Users> {
        let module = self.instances.module(context);
        self.users
            .entry(self.instances.id(context))
            .or_insert_with(|| Rc::new(Users::new(module)))
            .clone()
    }

    pub(super) fn ports(&mut self, context: Context) -> Rc<Ports> {
        let module = self.instances.module(context);
        let ports = self.ports.entry(self.instances.id(context)).or_insert_with(|| {
            let inputs: Vec<Net> = module.inputs().map(|port| port.net).collect();
            let positions = inputs.iter().copied().zip(0..).collect();
            Rc::new(Ports {
                inputs,
                outputs: module.outputs().map(|port| port.net).collect(),
                positions,
            })
        });
        ports.clone()
    }

    /// Whether the instance is, or is inside, a module that the user trusts to synchronise.
    pub(super) fn is_trusted(&self, context: Context) -> bool {
        let mut lineage = std::iter::successors(Some(context), |&inner| {
            self.instances.parent(inner).map(|(outer, _)| outer)
        });
        lineage.any(|context| {
            (self.subject.clocks.is_synchroniser)(&self.instances.module(context).name)
        })
    }

    /// Every register and memory under the top, once for each domain that clocks it.
    pub(super) fn elements(&mut self) -> Vec<(Element, Domain)> {
        let mut clocked: SecondaryMap<ModuleId, Vec<(Net, Net)>> = SecondaryMap::new();
        let mut has_state: SecondaryMap<ModuleId, bool> = SecondaryMap::new();
        for (id, module) in &self.subject.netlist.modules {
            for (net, cell) in module.cells.values() {
                match cell {
                    Cell::Register(register) => clocked[id].push((*net, register.clock)),
                    Cell::Memory(memory) => {
                        clocked[id].extend(memory.writes.iter().map(|port| (*net, port.clock)))
                    }
                    _ => {}
                }
            }
            has_state[id] = !clocked[id].is_empty()
                || module.instances.values().any(|child| has_state[child.module]);
        }
        let (mut elements, mut pending) = (Vec::new(), vec![Instances::TOP]);
        while let Some(context) = pending.pop() {
            self.steps += 10 + clocked[self.instances.id(context)].len() as u64;
            if self.is_exhausted() {
                break;
            }
            for &(net, clock) in &clocked[self.instances.id(context)] {
                elements.extend(
                    self.domain(context, clock).map(|domain| (Element { context, net }, domain)),
                );
            }
            let children = self
                .instances
                .module(context)
                .instances
                .iter()
                .filter(|(_, child)| has_state[child.module]);
            pending.extend(
                children.rev().map(|(instance, _)| self.instances.child(context, instance)),
            );
        }
        elements
    }

    /// The domain of the clock `net`.
    pub(super) fn domain(&mut self, start: Context, net: Net) -> Option<Domain> {
        if let Some(&known) = self.of_clocks.get(&(start, net)) {
            return known;
        }
        let (mut context, mut clock) = (start, self.clocks.trace(self.instances.id(start), net, 0));
        while clock.root.path.is_empty()
            && let Some(Cell::Input) = self.instances.module(context).cell(clock.root.bit.net)
            && let Some((parent, instance)) = self.instances.parent(context)
        {
            (context, clock) =
                (parent, self.clocks.lift(self.instances.id(parent), instance, &clock));
        }
        let home = clock
            .root
            .path
            .iter()
            .fold(context, |outer, &instance| self.instances.child(outer, instance));
        let ticks = !self.instances.module(home).graph.is_constant(clock.root.bit.net);
        let domain = ticks.then(|| self.root_domain(home, clock.root.bit));
        self.of_clocks.insert((start, net), domain);
        domain
    }

    fn root_domain(&mut self, context: Context, bit: NetBit) -> Domain {
        *self.of_roots.entry((context, bit)).or_insert_with(|| {
            let own = Names::new(&self.subject.netlist, self.instances.module(context))
                .describe(Span::new(bit.net, bit.index..bit.index + 1));
            let name = self.instances.prefix(context)
                + own.as_deref().map_or("(unnamed)", |own| own.trim_matches('`'));
            match self.subject.clocks.related.iter().position(|group| group.contains(&name)) {
                Some(group) => {
                    *self.of_groups.entry(group).or_insert_with(|| self.names.push(name))
                }
                None => self.names.push(name),
            }
        })
    }
}
