//! The tree of instances under a top, unfolded only where a walk goes.

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;
use sigweave_netlist::{InstanceId, Module, ModuleId, Netlist};

/// One instance of a module, at one place in the hierarchy.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub(crate) struct Context(u32);
entity_impl!(Context);

pub(crate) struct Instances<'a> {
    netlist: &'a Netlist,
    places: PrimaryMap<Context, (ModuleId, Option<(Context, InstanceId)>)>,
    children: FxHashMap<(Context, InstanceId), Context>,
}

impl<'a> Instances<'a> {
    pub(crate) const TOP: Context = Context(0);

    pub(crate) fn new(netlist: &'a Netlist, top: ModuleId) -> Instances<'a> {
        Instances {
            netlist,
            places: [(top, None)].into_iter().collect(),
            children: FxHashMap::default(),
        }
    }

    pub(crate) fn id(&self, context: Context) -> ModuleId {
        self.places[context].0
    }

    pub(crate) fn module(&self, context: Context) -> &'a Module {
        &self.netlist.modules[self.id(context)]
    }

    pub(crate) fn parent(&self, context: Context) -> Option<(Context, InstanceId)> {
        self.places[context].1
    }

    pub(crate) fn child(&mut self, context: Context, instance: InstanceId) -> Context {
        let module = self.module(context).instances[instance].module;
        *self
            .children
            .entry((context, instance))
            .or_insert_with(|| self.places.push((module, Some((context, instance)))))
    }

    /// Such as `core.divider.`, and empty for the top.
    pub(crate) fn prefix(&self, context: Context) -> String {
        let steps = std::iter::successors(self.parent(context), |&(parent, _)| self.parent(parent));
        let mut names: Vec<String> = steps
            .map(|(parent, id)| format!("{}.", self.module(parent).instances[id].name))
            .collect();
        names.reverse();
        names.concat()
    }
}
