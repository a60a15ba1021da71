//! Which bits of which leaves some logic reads.

use std::ops::Range;

use sigweave_logic::{Graph, Net, Operator};

/// The leaves that `roots` and the nodes of `cone` use, each with a run of bits. Runs may repeat.
pub(crate) fn leaf_reads<'a>(
    graph: &'a Graph,
    roots: &'a [Net],
    cone: &'a [Net],
) -> impl Iterator<Item = (Net, Range<u32>)> + 'a {
    let whole = |&net: &Net| (net, 0..graph.width(net));
    let operands = cone.iter().flat_map(move |&net| {
        let (operator, operands) = graph.view(net);
        operands.iter().map(move |operand| match operator {
            Operator::Slice { low } => (*operand, low..low + graph.width(net)),
            _ => whole(operand),
        })
    });
    roots.iter().map(whole).chain(operands).filter(|&(net, _)| graph.as_leaf(net).is_some())
}

/// The bits that are in both runs, if there are any.
pub(crate) fn overlap(a: &Range<u32>, b: &Range<u32>) -> Option<Range<u32>> {
    Some(a.start.max(b.start)..a.end.min(b.end)).filter(|shared| !shared.is_empty())
}
