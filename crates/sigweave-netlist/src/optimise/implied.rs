//! What one condition settles of another, as far as a short look shows.

use sigweave_ir::BinaryOp::{And, Or};
use sigweave_logic::{Comparison, Graph, Net, Operator};

/// How many gates deep a condition is looked into.
const DEPTH: u32 = 4;

/// That a one-bit net, which is no inversion, has a value.
#[derive(Clone, Copy)]
pub(super) struct Fact {
    net: Net,
    value: bool,
}

/// The key and the constant of a comparison for equality with a constant.
pub(super) fn key_and_label(graph: &Graph, net: Net) -> Option<(Net, Net)> {
    let (Operator::Compare(Comparison::Equal), &[key, label]) = graph.view(net) else {
        return None;
    };
    graph.is_constant(label).then_some((key, label))
}

impl Fact {
    pub(super) fn new(graph: &Graph, net: Net, value: bool) -> Fact {
        graph.inverted(net).map_or(Fact { net, value }, |net| Fact { net, value: !value })
    }

    /// The value that `condition` must have, given the fact.
    pub(super) fn decides(self, graph: &Graph, condition: Net) -> Option<bool> {
        self.decides_within(graph, condition, DEPTH)
    }

    fn decides_within(self, graph: &Graph, condition: Net, depth: u32) -> Option<bool> {
        let deeper = |net| self.decides_within(graph, net, depth.checked_sub(1)?);
        match graph.view(condition) {
            _ if condition == self.net => Some(self.value),
            (Operator::Constant(_), _) => Some(condition == Net::TRUE),
            (Operator::Not, &[a]) => self.decides_within(graph, a, depth).map(|value| !value),
            (Operator::Binary(op @ (And | Or)), &[a, b]) => match (deeper(a), deeper(b)) {
                (Some(value), _) | (_, Some(value)) if value == (op == Or) => Some(value),
                (a, b) => a.and(b),
            },
            (Operator::Compare(Comparison::Equal), _) if self.value => {
                let (key, _) = key_and_label(graph, condition)?;
                (key_and_label(graph, self.net)?.0 == key).then_some(false)
            }
            _ => None,
        }
    }

    /// `condition` as it is given the fact. Gates that the fact does not reach stay as they are.
    pub(super) fn simplifies(self, graph: &mut Graph, condition: Net) -> Net {
        self.simplifies_within(graph, condition, DEPTH)
    }

    fn simplifies_within(self, graph: &mut Graph, condition: Net, depth: u32) -> Net {
        match (self.decides_within(graph, condition, 0), graph.view(condition)) {
            (Some(value), _) => value.into(),
            (None, (Operator::Binary(op @ (And | Or)), &[a, b])) if depth > 0 => {
                let new = [a, b].map(|net| self.simplifies_within(graph, net, depth - 1));
                if new == [a, b] { condition } else { graph.binary(op, new[0], new[1]) }
            }
            _ => condition,
        }
    }
}

/// `a & b` where `a` matches a key with one label, and `b` is only about others: the condition of an
/// arm of a `case` says that no earlier arm was taken.
pub(super) fn drop_other_labels(graph: &mut Graph, a: Net, b: Net) -> Option<Net> {
    [(a, b), (b, a)].into_iter().find_map(|(matched, rest)| {
        key_and_label(graph, matched)?;
        let holds = Fact::new(graph, matched, true).decides(graph, rest)?;
        Some(if holds { matched } else { Net::FALSE })
    })
}
