//! What each arithmetic operator means. The folder, both simulators and the writers answer to this.

use crate::Bits;

/// An operator whose result is as wide as its first operand, and wraps.
///
/// Dividing by zero gives zero, for quotient and remainder alike. A shift amount is unsigned and
/// may have any width; shifting by the width or more gives zeros, or the sign.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    DivU,
    /// Rounds towards zero.
    DivS,
    ModU,
    /// Takes the sign of the dividend.
    ModS,
    And,
    Or,
    Xor,
    Shl,
    ShrU,
    ShrS,
}

impl BinaryOp {
    pub fn is_commutative(self) -> bool {
        matches!(self, Self::Add | Self::Mul) || self.is_bitwise()
    }

    pub fn is_bitwise(self) -> bool {
        matches!(self, Self::And | Self::Or | Self::Xor)
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::Shl | Self::ShrU | Self::ShrS)
    }

    pub fn apply(self, a: &Bits, b: &Bits) -> Bits {
        let width = a.width();
        let with_sign = |value: Bits, negative| if negative { value.negate() } else { value };
        match self {
            Self::Add => a.add_with_carry(b, false),
            Self::Sub => a.add_with_carry(&b.not(), true),
            Self::Mul if width <= 64 => a.zip_words(b, u64::wrapping_mul),
            Self::Mul => Bits::from_biguint(width, &(a.to_biguint() * b.to_biguint())),
            Self::DivU | Self::ModU if b.is_zero() => Bits::zero(width),
            Self::DivU if width <= 64 => a.zip_words(b, |a, b| a / b),
            Self::DivU => Bits::from_biguint(width, &(a.to_biguint() / b.to_biguint())),
            Self::ModU if width <= 64 => a.zip_words(b, |a, b| a % b),
            Self::ModU => Bits::from_biguint(width, &(a.to_biguint() % b.to_biguint())),
            Self::DivS => with_sign(
                Self::DivU.apply(&a.magnitude(), &b.magnitude()),
                a.is_negative() != b.is_negative(),
            ),
            Self::ModS => {
                with_sign(Self::ModU.apply(&a.magnitude(), &b.magnitude()), a.is_negative())
            }
            Self::And => a.zip_words(b, |a, b| a & b),
            Self::Or => a.zip_words(b, |a, b| a | b),
            Self::Xor => a.zip_words(b, |a, b| a ^ b),
            Self::Shl => {
                let mut shifted = Bits::zero(width);
                shifted.set_slice(b.to_index().min(width.into()) as u32, a);
                shifted
            }
            Self::ShrS if a.is_negative() => a.not().slice(b.to_index(), width).not(),
            Self::ShrU | Self::ShrS => a.slice(b.to_index(), width),
        }
    }
}

/// An operator of `arith` or `math` that no netlist has a cell for.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum DerivedOp {
    MinU,
    MaxU,
    MinS,
    MaxS,
    CeilDivU,
    CeilDivS,
    FloorDivS,
    /// Both operands are signed. A negative exponent gives zero unless the base is 1 or -1.
    Power,
}

impl DerivedOp {
    pub fn apply(self, a: &Bits, b: &Bits) -> Bits {
        let one = Bits::from_u64(a.width(), 1);
        let pick = |first: Predicate| if first.holds(a, b) { a.clone() } else { b.clone() };
        let rounded = |divide: BinaryOp, modulo: BinaryOp, applies: bool, step: BinaryOp| {
            let quotient = divide.apply(a, b);
            let inexact = !modulo.apply(a, b).is_zero();
            if applies && inexact { step.apply(&quotient, &one) } else { quotient }
        };
        let same_sign = a.is_negative() == b.is_negative();
        match self {
            Self::MinU => pick(Predicate::Ult),
            Self::MaxU => pick(Predicate::Ugt),
            Self::MinS => pick(Predicate::Slt),
            Self::MaxS => pick(Predicate::Sgt),
            Self::CeilDivU => rounded(BinaryOp::DivU, BinaryOp::ModU, true, BinaryOp::Add),
            Self::CeilDivS => rounded(BinaryOp::DivS, BinaryOp::ModS, same_sign, BinaryOp::Add),
            Self::FloorDivS => rounded(BinaryOp::DivS, BinaryOp::ModS, !same_sign, BinaryOp::Sub),
            Self::Power if b.is_negative() && a.magnitude() != one => Bits::zero(a.width()),
            Self::Power => (0..b.significant_width()).rev().fold(one, |power, bit| {
                let squared = BinaryOp::Mul.apply(&power, &power);
                if b.bit(bit) { BinaryOp::Mul.apply(&squared, a) } else { squared }
            }),
        }
    }
}

/// An operator with one operand.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum UnaryOp {
    /// The exclusive or of all bits.
    Parity,
    /// Repeats the operand to fill the result.
    Replicate,
    /// Mirrors the order of the bits.
    Reverse,
    LeadingZeros,
    TrailingZeros,
    CountOnes,
    /// Truncates or extends to the result's width.
    Resize {
        signed: bool,
    },
}

impl UnaryOp {
    /// Gives a result of `width` bits.
    pub fn apply(self, a: &Bits, width: u32) -> Bits {
        let count = |count: u32| Bits::from_u64(width, count.into());
        match self {
            Self::Parity => count(a.count_ones() % 2),
            Self::Replicate => {
                let copies = width.checked_div(a.width()).unwrap_or(0);
                Bits::concat(std::iter::repeat_n(a, copies as usize))
            }
            Self::Reverse => {
                let mut mirrored = Bits::zero(width);
                (0..width).for_each(|bit| mirrored.set_bit(bit, a.bit(width - 1 - bit)));
                mirrored
            }
            Self::LeadingZeros => count(a.width() - a.significant_width()),
            Self::TrailingZeros => count(a.trailing_zeros()),
            Self::CountOnes => count(a.count_ones()),
            Self::Resize { signed } => a.resize(width, signed),
        }
    }
}

/// A comparison. With two states, case and wildcard equality are plain equality.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Predicate {
    Eq,
    Ne,
    Slt,
    Sle,
    Sgt,
    Sge,
    Ult,
    Ule,
    Ugt,
    Uge,
    CaseEq,
    CaseNe,
    WildEq,
    WildNe,
}

impl Predicate {
    pub fn holds(self, a: &Bits, b: &Bits) -> bool {
        let signed = matches!(self, Self::Slt | Self::Sle | Self::Sgt | Self::Sge);
        let order = a.compare(b, signed);
        match self {
            Self::Eq | Self::CaseEq | Self::WildEq => order.is_eq(),
            Self::Ne | Self::CaseNe | Self::WildNe => order.is_ne(),
            Self::Slt | Self::Ult => order.is_lt(),
            Self::Sle | Self::Ule => order.is_le(),
            Self::Sgt | Self::Ugt => order.is_gt(),
            Self::Sge | Self::Uge => order.is_ge(),
        }
    }
}
