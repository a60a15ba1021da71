//! Makes one comparator serve both `a < b` and `b < a`.

use rustc_hash::FxHashSet;
use sigweave_logic::{Comparison, Graph, Net, Operator};

/// The comparisons of order that a pass has kept so far.
#[derive(Default)]
pub(super) struct Orders {
    kept: FxHashSet<(Comparison, Net, Net)>,
}

/// Below this width, the two gates that it takes eat up what an equality saves.
const NARROWEST: u32 = 4;

impl Orders {
    /// `net`, or the same from its mirror image and an equality, which is much the smaller cell.
    pub(super) fn share(&mut self, graph: &mut Graph, net: Net) -> Net {
        let (Operator::Compare(less), &[a, b]) = graph.view(net) else { return net };
        if less == Comparison::Equal || graph.width(a) < NARROWEST {
            return net;
        }
        if !self.kept.contains(&(less, b, a)) {
            self.kept.insert((less, a, b));
            return net;
        }
        let (greater, equal) = (graph.compare(less, b, a), graph.equal(a, b));
        let at_least = graph.or(greater, equal);
        graph.not(at_least)
    }
}
