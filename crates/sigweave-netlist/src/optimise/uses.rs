//! Which nets the roots depend on as words, and which of them have only one user.

use cranelift_entity::SecondaryMap;
use sigweave_logic::Net;

use crate::Module;

pub(super) struct Uses {
    counts: SecondaryMap<Net, u8>,
}

impl Uses {
    pub(super) fn of(module: &Module) -> Uses {
        let mut uses = Uses { counts: SecondaryMap::new() };
        uses.counts.resize(module.graph.size());
        let mut pending: Vec<Net> = module.roots().collect();
        while let Some(net) = pending.pop() {
            if !uses.is_live(net) {
                match module.cell(net) {
                    Some(cell) => cell.for_each_input(|input| pending.push(input)),
                    None => pending.extend(module.graph.operands(net)),
                }
            }
            uses.add(net);
        }
        uses
    }

    pub(super) fn add(&mut self, net: Net) {
        self.counts[net] = self.counts[net].saturating_add(1);
    }

    pub(super) fn is_live(&self, net: Net) -> bool {
        self.counts[net] > 0
    }

    /// Whether `net` is live, or was made after the count.
    pub(super) fn may_be_live(&self, net: Net) -> bool {
        self.counts.get(net) != Some(&0)
    }

    pub(super) fn is_shared(&self, net: Net) -> bool {
        self.counts[net] > 1
    }
}
