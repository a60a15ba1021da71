//! The kinds of node, and what each computes.

use cranelift_entity::entity_impl;
use sigweave_ir::{BinaryOp, Bits, UnaryOp};

/// Names a value that comes from outside the graph. The graph's owner knows what it stands for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Leaf(u32);
entity_impl!(Leaf, "leaf");

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct ConstantId(pub(crate) u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Comparison {
    Equal,
    LessUnsigned,
    LessSigned,
}

/// Every operator has a defined result for all operands. Only a constant can have no bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Operator {
    Constant(ConstantId),
    Leaf(Leaf),
    /// `[whole]`, which is no constant, slice or concatenation, and which holds all of the slice.
    Slice {
        low: u32,
    },
    /// `[lowest, ..., highest]`: two or more, and none of them a concatenation.
    Concat,
    /// `[a]`
    Not,
    /// `[a, b]`, both as wide as the result, except that a shift amount has any width.
    Binary(BinaryOp),
    /// `[a, b]`, of one width.
    Compare(Comparison),
    /// `[a]`
    Parity,
    /// `[select, if_true, if_false]`
    Mux,
    /// `[default, select, value, select, value, ...]`. At most one select is 1, whatever the leaves are.
    OneHot,
    /// `[array, index]`: element `index` of an array whose elements are as wide as the result, and
    /// zero past the last one.
    Index,
    /// `[memory, address]`: an `Index` that stays a read port. The memory is a leaf.
    Read,
}

impl Operator {
    /// Whether the node only routes bits, and so is no cell.
    #[inline]
    pub fn is_wiring(self) -> bool {
        matches!(self, Self::Constant(_) | Self::Slice { .. } | Self::Concat)
    }

    /// The result, of `width` bits, for these operands. Constants and leaves are not computed.
    pub fn evaluate(self, width: u32, operands: &[&Bits]) -> Option<Bits> {
        Some(match (self, operands) {
            (Self::Slice { low }, [whole]) => whole.slice(low.into(), width),
            (Self::Concat, parts) => Bits::concat(parts.iter().copied()),
            (Self::Not, [a]) => a.not(),
            (Self::Binary(op), [a, b]) => op.apply(a, b),
            (Self::Compare(Comparison::Equal), [a, b]) => Bits::from_bool(a == b),
            (Self::Compare(less), [a, b]) => {
                Bits::from_bool(a.compare(b, less == Comparison::LessSigned).is_lt())
            }
            (Self::Parity, [a]) => UnaryOp::Parity.apply(a, 1),
            (Self::Mux, &[select, yes, no]) => if select.bit(0) { yes } else { no }.clone(),
            (Self::OneHot, [default, arms @ ..]) => {
                let chosen = arms.chunks_exact(2).find(|arm| arm[0].bit(0));
                chosen.map_or(*default, |arm| arm[1]).clone()
            }
            (Self::Index | Self::Read, [array, index]) => {
                array.slice(index.to_index().saturating_mul(width.into()), width)
            }
            _ => return None,
        })
    }
}
