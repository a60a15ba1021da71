//! One pass over the live logic, operands first, that puts other nets in the place of some.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use sigweave_logic::{Graph, Net};
use smallvec::SmallVec;

use super::uses::Uses;
use crate::Module;

pub(super) type Operands = SmallVec<[Net; 4]>;

pub(super) struct Replacements {
    /// Wiring is looked at only when something asks for it, and is `None` until then.
    nets: Vec<Option<Net>>,
    changed: bool,
}

impl Replacements {
    pub(super) fn new(module: &Module) -> Replacements {
        Replacements { nets: vec![None; module.graph.size()], changed: false }
    }

    pub(super) fn set(&mut self, old: Net, new: Net) {
        self.changed |= old != new;
        self.nets[old.index()] = Some(new);
    }

    /// What stands for `net` now. Cells that this pass has made stand for themselves.
    pub(super) fn get(&mut self, graph: &mut Graph, net: Net) -> Net {
        match self.nets.get(net.index()) {
            Some(&Some(new)) => new,
            _ if self.changed && graph.operator(net).is_wiring() => {
                let new = self.rebuild(graph, net);
                self.nets.get_mut(net.index()).into_iter().for_each(|slot| *slot = Some(new));
                new
            }
            _ => net,
        }
    }

    pub(super) fn operands(&mut self, graph: &mut Graph, net: Net) -> Operands {
        let mut operands = Operands::from_slice(graph.operands(net));
        operands.iter_mut().for_each(|operand| *operand = self.get(graph, *operand));
        operands
    }

    /// `net` over what stands for its operands.
    pub(super) fn rebuild(&mut self, graph: &mut Graph, net: Net) -> Net {
        let stays = |&operand: &Net| self.nets.get(operand.index()) == Some(&Some(operand));
        if !self.changed || graph.operands(net).iter().all(stays) {
            return net;
        }
        let operands = self.operands(graph, net);
        if *operands == *graph.operands(net) {
            return net;
        }
        graph.apply(graph.operator(net), graph.width(net), &operands)
    }

    /// Points the roots, the cells and the names at the new nets, and tells whether there are any.
    pub(super) fn finish(mut self, module: &mut Module) -> bool {
        if self.changed {
            module.map_roots(|graph, net| self.get(graph, net));
            let Module { graph, cells, names, .. } = module;
            cells.values_mut().for_each(|(_, cell)| cell.map_inputs(|net| self.get(graph, net)));
            names.iter_mut().for_each(|named| named.net = self.get(graph, named.net));
        }
        self.changed
    }
}

/// Offers each live leaf and cell to `replace`, and tells whether anything has changed. A node that
/// it passes over is rebuilt on its new operands.
pub(super) fn rewrite(
    module: &mut Module,
    is_live: impl Fn(Net) -> bool,
    mut replace: impl FnMut(&mut Module, &mut Replacements, Net) -> Option<Net>,
) -> bool {
    let mut replacements = Replacements::new(module);
    for net in module.graph.nets().filter(|&net| is_live(net)) {
        if !module.graph.operator(net).is_wiring() {
            module.graph.locate(module.graph.loc(net));
            let new = replace(module, &mut replacements, net)
                .unwrap_or_else(|| replacements.rebuild(&mut module.graph, net));
            replacements.set(net, new);
        }
    }
    replacements.finish(module)
}

/// Puts the second net of each pair in the place of the first. The second are wiring over leaves,
/// and any logic that was made since `uses` was counted is taken to be live.
pub(super) fn substitute(module: &mut Module, uses: &Uses, pairs: &FxHashMap<Net, Net>) -> bool {
    !pairs.is_empty()
        && rewrite(
            module,
            |net| uses.may_be_live(net),
            |module, _, net| module.graph.as_leaf(net).and_then(|_| pairs.get(&net).copied()),
        )
}
