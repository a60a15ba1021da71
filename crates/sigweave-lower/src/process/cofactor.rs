//! What some logic becomes once its triggers have given values.

use rustc_hash::{FxHashMap, FxHashSet};
use sigweave_logic::{Net, Substitution};

use crate::evaluate::Evaluator;

/// How far into the module's own logic a reset is followed, to see `if (rst || clear)` for what it is.
const OUTER_DEPTH: u32 = 3;

/// The part of some logic that depends on a few watched nets.
pub(super) struct Cofactors {
    /// Operands first.
    dependent: Vec<Net>,
}

impl Cofactors {
    /// Looks at the nets under `roots` from `oldest` on.
    pub(super) fn new(
        evaluator: &Evaluator,
        roots: &[Net],
        watched: &[Net],
        oldest: Net,
    ) -> Cofactors {
        let graph = &evaluator.graph;
        let mut depths: FxHashMap<Net, u32> = FxHashMap::default();
        let mut pending: Vec<(Net, u32)> = roots.iter().map(|&root| (root, 0)).collect();
        while let Some((net, depth)) = pending.pop() {
            let depth = depth + u32::from(depth > 0 || evaluator.outer_values[net].is_some());
            if net < oldest || depth > OUTER_DEPTH || graph.operands(net).is_empty() {
                continue;
            }
            let least = depths.entry(net).or_insert(u32::MAX);
            if depth < *least {
                *least = depth;
                pending.extend(graph.operands(net).iter().map(|&operand| (operand, depth)));
            }
        }
        let mut dependent: Vec<Net> = depths.into_keys().collect();
        dependent.sort_unstable();
        let mut affected: FxHashSet<Net> = watched.iter().copied().collect();
        dependent.retain(|&net| {
            let depends = graph.operands(net).iter().any(|operand| affected.contains(operand));
            affected.extend(depends.then_some(net));
            depends
        });
        Cofactors { dependent }
    }

    pub(super) fn dependent(&self) -> &[Net] {
        &self.dependent
    }

    /// The module's own logic may only simplify. A copy of it for each process would be waste.
    pub(super) fn given(&self, evaluator: &mut Evaluator, values: &[(Net, Net)]) -> Substitution {
        let mut substitution: Substitution = values.iter().copied().collect();
        let outer = &evaluator.outer_values;
        substitution.propagate(&mut evaluator.graph, &self.dependent, |graph, net, rebuilt| {
            outer[net].is_none() || rebuilt < net || graph.is_constant(rebuilt)
        });
        substitution
    }
}
