//! The strongly connected components of a graph in which a wire depends on what drives it.

use cranelift_entity::EntityRef;
use sigweave_logic::Net;

use crate::{Cell, Module};

const UNSEEN: u32 = 0;
const FINISHED: u32 = u32::MAX;

/// What a net is computed from, with no state element in between.
pub(super) fn sources(module: &Module, net: Net) -> &[Net] {
    match module.cell(net) {
        Some(Cell::Wire(driver)) => std::slice::from_ref(driver),
        _ => module.graph.operands(net),
    }
}

struct Visit {
    net: Net,
    next_source: u32,
    /// The net's own place in `unassigned`, counted from 1.
    place: u32,
}

/// Tarjan's algorithm, with a stack of its own.
pub(super) struct Components {
    /// For each net, the lowest place in `unassigned` that it is known to reach.
    reach: Vec<u32>,
    unassigned: Vec<Net>,
    path: Vec<Visit>,
}

impl Components {
    pub(super) fn new(module: &Module) -> Components {
        Components { reach: vec![UNSEEN; module.graph.size()], unassigned: vec![], path: vec![] }
    }

    /// Starts a search at `net`, unless an earlier one came by it.
    pub(super) fn enter(&mut self, net: Net) {
        if self.reach[net.index()] == UNSEEN {
            self.unassigned.push(net);
            let place = self.unassigned.len() as u32;
            self.reach[net.index()] = place;
            self.path.push(Visit { net, next_source: 0, place });
        }
    }

    /// Puts the search's next component in `members`. It comes after all that it depends on.
    pub(super) fn next(&mut self, module: &Module, members: &mut Vec<Net>) -> bool {
        while let Some(visit) = self.path.last_mut() {
            let net = visit.net;
            if let Some(&source) = sources(module, net).get(visit.next_source as usize) {
                match self.reach[source.index()] {
                    UNSEEN => self.enter(source),
                    reach => {
                        visit.next_source += 1;
                        self.reach[net.index()] = self.reach[net.index()].min(reach);
                    }
                }
                continue;
            }
            let place = visit.place;
            self.path.pop();
            if self.reach[net.index()] == place {
                members.clear();
                members.extend(self.unassigned.drain(place as usize - 1..));
                members.iter().for_each(|member| self.reach[member.index()] = FINISHED);
                return true;
            }
        }
        false
    }
}
