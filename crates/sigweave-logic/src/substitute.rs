//! Rebuilding logic with some nets replaced by others.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{Graph, Net};

/// Nets, and what stands in their place.
#[derive(Clone, Debug, Default)]
pub struct Substitution(FxHashMap<Net, Net>);

impl FromIterator<(Net, Net)> for Substitution {
    fn from_iter<I: IntoIterator<Item = (Net, Net)>>(pairs: I) -> Substitution {
        Substitution(pairs.into_iter().collect())
    }
}

impl Substitution {
    pub fn of(&self, net: Net) -> Net {
        self.0.get(&net).copied().unwrap_or(net)
    }

    /// Carries the replacements up through `cone`, which lists operands first. A net is replaced by
    /// its rebuilt form only if `accept(graph, net, rebuilt)`.
    pub fn propagate(
        &mut self,
        graph: &mut Graph,
        cone: &[Net],
        accept: impl Fn(&Graph, Net, Net) -> bool,
    ) {
        for &net in cone {
            let operands: SmallVec<[Net; 4]> =
                graph.operands(net).iter().map(|&operand| self.of(operand)).collect();
            if operands[..] == *graph.operands(net) || self.0.contains_key(&net) {
                continue;
            }
            graph.locate(graph.loc(net));
            let rebuilt = graph.apply(graph.operator(net), graph.width(net), &operands);
            if accept(graph, net, rebuilt) {
                self.0.insert(net, rebuilt);
            }
        }
    }
}
