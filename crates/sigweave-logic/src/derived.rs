//! The operators of the IR that have no node, built from those that do.

use sigweave_ir::BinaryOp::{self, Add, DivS, DivU, ModS, ModU, Mul, Sub};
use sigweave_ir::{DerivedOp, Predicate, UnaryOp, index_width};

use crate::{Graph, Net};

impl Graph {
    /// Gives a result of `width` bits.
    pub fn unary(&mut self, op: UnaryOp, a: Net, width: u32) -> Net {
        if let Some(bits) = self.as_constant(a) {
            return self.constant(op.apply(bits, width));
        }
        let count = match op {
            UnaryOp::Parity => return self.parity(a),
            UnaryOp::Replicate => return self.replicate(a, width / self.width(a)),
            UnaryOp::Reverse => return self.reverse(a),
            UnaryOp::Resize { signed } => return self.resize(a, width, signed),
            UnaryOp::TrailingZeros => self.count_trailing_zeros(a),
            UnaryOp::LeadingZeros => {
                let mirrored = self.reverse(a);
                self.count_trailing_zeros(mirrored)
            }
            UnaryOp::CountOnes => self.count_ones(a),
        };
        self.resize(count, width, false)
    }

    pub fn derived(&mut self, op: DerivedOp, a: Net, b: Net) -> Net {
        if let (Some(a), Some(b)) = (self.as_constant(a), self.as_constant(b)) {
            return self.constant(op.apply(a, b));
        }
        let first = match op {
            DerivedOp::MinU => Predicate::Ult,
            DerivedOp::MaxU => Predicate::Ugt,
            DerivedOp::MinS => Predicate::Slt,
            DerivedOp::MaxS => Predicate::Sgt,
            DerivedOp::CeilDivU => return self.rounded_quotient([DivU, ModU, Add], a, b),
            DerivedOp::CeilDivS => return self.rounded_quotient([DivS, ModS, Add], a, b),
            DerivedOp::FloorDivS => return self.rounded_quotient([DivS, ModS, Sub], a, b),
            DerivedOp::Power => return self.power(a, b),
        };
        let takes_first = self.predicate(first, a, b);
        self.mux(takes_first, a, b)
    }

    fn sign(&mut self, net: Net) -> Net {
        self.bit(net, self.width(net) - 1)
    }

    fn reverse(&mut self, net: Net) -> Net {
        let bits: Vec<Net> = (0..self.width(net)).rev().map(|at| self.bit(net, at)).collect();
        self.concat(bits)
    }

    fn count_trailing_zeros(&mut self, net: Net) -> Net {
        let width = self.width(net);
        let count_width = index_width(width + 1);
        let none_set = self.number(count_width, width.into());
        (0..width).rev().fold(none_set, |above, at| {
            let (set, here) = (self.bit(net, at), self.number(count_width, at.into()));
            self.mux(set, here, above)
        })
    }

    fn count_ones(&mut self, net: Net) -> Net {
        let width = self.width(net);
        if width == 1 {
            return net;
        }
        let [low, high] = [(0, width / 2), (width / 2, width - width / 2)].map(|(low, size)| {
            let half = self.slice(net, low, size);
            let count = self.count_ones(half);
            self.resize(count, index_width(width + 1), false)
        });
        self.binary(Add, low, high)
    }

    /// A quotient, moved one step where it is inexact and was rounded the other way.
    fn rounded_quotient(&mut self, [divide, modulo, step]: [BinaryOp; 3], a: Net, b: Net) -> Net {
        let (quotient, remainder) = (self.binary(divide, a, b), self.binary(modulo, a, b));
        let negative = if divide == DivS {
            let signs = (self.sign(a), self.sign(b));
            self.xor(signs.0, signs.1)
        } else {
            Net::FALSE
        };
        let inexact = self.any(remainder);
        let moves =
            if step == Add { self.and_not(inexact, negative) } else { self.and(inexact, negative) };
        let distance = self.resize(moves, self.width(a), false);
        self.binary(step, quotient, distance)
    }

    fn power(&mut self, base: Net, exponent: Net) -> Net {
        let width = self.width(base);
        let (zero, one, minus_one) = (self.zero(width), self.number(width, 1), self.ones(width));
        let (mut power, mut square) = (one, base);
        for at in 0..self.significant_width(exponent) {
            let (set, product) = (self.bit(exponent, at), self.binary(Mul, power, square));
            power = self.mux(set, product, power);
            square = self.binary(Mul, square, square);
        }
        let units = (self.equal(base, one), self.equal(base, minus_one));
        let (is_unit, negative) = (self.or(units.0, units.1), self.sign(exponent));
        let vanishes = self.and_not(negative, is_unit);
        self.mux(vanishes, zero, power)
    }
}
