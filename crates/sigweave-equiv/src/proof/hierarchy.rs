//! Sorts the modules of both sides into classes of equal behaviour, children first.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use sigweave_ir::{Limits, Name};
use sigweave_netlist::ModuleId;

use super::structure::Structure;
use super::{Guess, Outcome, Report, prove};
use crate::Side;
use crate::compare::with_half;
use crate::machine::Machine;
use crate::view::{Class, Classes, Obstacle, View, interface};

pub(crate) struct Hierarchy<'a> {
    sides: [Side<'a>; 2],
    limits: &'a Limits,
    structures: FxHashMap<Structure, Class>,
    classes: [Classes; 2],
    /// The classes below this one are those of the old side.
    first_new: Class,
    /// The classes that both sides have.
    shared: FxHashSet<Class>,
    /// Each new module, with each old one that it may stand for.
    counterparts: BTreeSet<(ModuleId, ModuleId)>,
}

impl<'a> Hierarchy<'a> {
    pub(crate) fn new(sides: [Side<'a>; 2], limits: &'a Limits) -> Hierarchy<'a> {
        let (structures, shared) = Default::default();
        let classes = [0, 1].map(|_| Classes::with_default(Class::MAX));
        let counterparts = counterparts(sides);
        let mut hierarchy =
            Hierarchy { sides, limits, structures, classes, first_new: 0, shared, counterparts };
        sides[0].netlist.modules.keys().for_each(|id| hierarchy.classify(0, id));
        hierarchy.first_new = hierarchy.structures.len() as Class;
        hierarchy
    }

    /// Tries to prove each changed module below the top by itself, and tells whether the tops then
    /// have the same structure. A module that fails is left to be flattened into its parents.
    pub(crate) fn prove_children(&mut self, guess: Guess, budget: &mut u64) -> bool {
        let [old, new] = self.sides;
        for id in new.netlist.modules.keys() {
            if self.classes[1][id] >= self.first_new {
                self.classify(1, id);
            }
            if self.classes[1][id] >= self.first_new && id != new.top {
                let mut partners = self
                    .counterparts
                    .range((id, ModuleId::from_u32(0))..)
                    .take_while(|pair| pair.0 == id);
                let proved = partners.find(|pair| {
                    with_half(budget, |budget| self.proves([pair.1, id], guess, budget))
                });
                if let Some(&(_, partner)) = proved {
                    self.classes[1][id] = self.classes[0][partner];
                }
            }
            if self.classes[1][id] < self.first_new {
                self.shared.insert(self.classes[1][id]);
            }
        }
        self.classes[0][old.top] == self.classes[1][new.top]
    }

    /// The tops, flattened as far as needed.
    pub(crate) fn view(&self) -> Result<View, Obstacle> {
        View::new(self.sides, &self.classes, |class| self.shared.contains(&class), self.limits)
    }

    /// The tops, flattened down to their black boxes.
    pub(crate) fn flat_view(&self) -> Result<View, Obstacle> {
        View::new(self.sides, &self.classes, |_| false, self.limits)
    }

    fn classify(&mut self, side: usize, id: ModuleId) {
        let (netlist, next) = (self.sides[side].netlist, self.structures.len() as Class);
        let structure = Structure::of(netlist, &netlist.modules[id], &self.classes[side]);
        self.classes[side][id] = *self.structures.entry(structure).or_insert(next);
    }

    fn proves(&self, pair: [ModuleId; 2], guess: Guess, budget: &mut u64) -> bool {
        let sides = [0, 1].map(|at| Side { top: pair[at], ..self.sides[at] });
        if *budget == 0 || interface(sides[0].module()) != interface(sides[1].module()) {
            return false;
        }
        let view =
            View::new(sides, &self.classes, |class| self.shared.contains(&class), self.limits);
        view.is_ok_and(|view| {
            let outcome = prove(&Machine::with_shared_cuts(&view), guess, Report::Nothing, budget);
            matches!(outcome, Outcome::Proved)
        })
    }
}

/// Modules of one name, and those of instances of one name in such a pair. The new one is first.
fn counterparts([old, new]: [Side; 2]) -> BTreeSet<(ModuleId, ModuleId)> {
    let named: FxHashMap<Name, ModuleId> =
        old.netlist.modules.iter().map(|(id, it)| (it.name, id)).collect();
    let namesakes =
        new.netlist.modules.iter().filter_map(|(id, it)| Some((id, *named.get(&it.name)?)));
    let mut stack: Vec<_> = namesakes.chain([(new.top, old.top)]).collect();
    let mut pairs = BTreeSet::new();
    while let Some(pair) = stack.pop() {
        if pairs.insert(pair) {
            let offered: FxHashMap<Name, ModuleId> = old.netlist.modules[pair.1]
                .instances
                .values()
                .map(|it| (it.name, it.module))
                .collect();
            let wanted = new.netlist.modules[pair.0].instances.values();
            stack.extend(wanted.filter_map(|it| Some((it.module, *offered.get(&it.name)?))));
        }
    }
    pairs
}
