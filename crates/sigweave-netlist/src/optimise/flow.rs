//! Which bits of an operand each bit of a cell's result depends on.

use sigweave_ir::BinaryOp::{Add, And, Mul, Or, Shl, Sub, Xor};
use sigweave_logic::Operator;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Flow {
    /// The same bit.
    Aligned,
    /// The same bit of each element.
    Lanes,
    /// The same bit and those below it.
    Upwards,
    Whole,
}

impl Flow {
    pub(super) fn of(operator: Operator, position: usize) -> Flow {
        match (operator, position) {
            (Operator::Not | Operator::Binary(And | Or | Xor), _) | (Operator::Mux, 1..) => {
                Flow::Aligned
            }
            (Operator::OneHot, _) if position.is_multiple_of(2) => Flow::Aligned,
            (Operator::Binary(Add | Sub | Mul), _) | (Operator::Binary(Shl), 0) => Flow::Upwards,
            (Operator::Index, 0) => Flow::Lanes,
            _ => Flow::Whole,
        }
    }

    /// The flow from the operands that are data, and not selects or amounts.
    pub(super) fn of_data(operator: Operator) -> Flow {
        Flow::of(operator, usize::from(operator == Operator::Mux))
    }
}
