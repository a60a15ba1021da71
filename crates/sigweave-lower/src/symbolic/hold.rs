//! Turns "assign the old value" into "do not assign".

use rustc_hash::FxHashMap;
use sigweave_ir::BinaryOp;
use sigweave_logic::{Graph, Net, Operator};

use super::Piece;

/// `piece`, but not enabled wherever its multiplexers would choose `current`.
pub(crate) fn without_holds(graph: &mut Graph, piece: Piece, current: Net) -> Piece {
    let width = graph.width(current);
    let is_choice = |net: Net| match graph.operator(net) {
        Operator::Mux => graph.width(net) == width,
        // What a one-bit multiplexer with a constant arm folds to.
        Operator::Binary(BinaryOp::And | BinaryOp::Or) => width == 1 && graph.width(net) == 1,
        _ => false,
    };
    let choices = graph.cone([piece.value], |net| net > current && is_choice(net));
    let mut holding =
        FxHashMap::from_iter([(current, Piece { enable: Net::FALSE, value: current, ..piece })]);
    for net in choices {
        let [select, yes, no] = match graph.view(net) {
            (Operator::Mux, &[select, yes, no]) => [select, yes, no],
            (operator, &[a, b]) => {
                let (select, arm) = if holding.contains_key(&a) { (b, a) } else { (a, b) };
                let is_and = operator == Operator::Binary(BinaryOp::And);
                if is_and { [select, arm, Net::FALSE] } else { [select, Net::TRUE, arm] }
            }
            _ => continue,
        };
        if holding.contains_key(&yes) || holding.contains_key(&no) {
            let arm = |net| holding.get(&net).copied().unwrap_or(Piece::always(piece.low, net));
            let chosen = arm(yes).or_else(graph, select, arm(no));
            holding.insert(net, chosen);
        }
    }
    match holding.get(&piece.value) {
        Some(found) => Piece { enable: graph.and(piece.enable, found.enable), ..*found },
        None => piece,
    }
}
