//! Binary operators: sums, products, quotients and shifts.

use sigweave_ir::BinaryOp::{
    self, Add, And, DivS, DivU, ModS, ModU, Mul, Or, Shl, ShrS, ShrU, Sub, Xor,
};

use crate::{Graph, Net, Operator};

impl Graph {
    pub fn binary(&mut self, op: BinaryOp, mut a: Net, mut b: Net) -> Net {
        let (operator, width) = (Operator::Binary(op), self.width(a));
        debug_assert!(op.is_shift() || width == self.width(b));
        // Conditions are the commonest operands by far.
        match (op, a.min(b), a.max(b)) {
            (And, Net::FALSE, _) => return Net::FALSE,
            (And, Net::TRUE, other) | (Or | Xor, Net::FALSE, other) => return other,
            _ if width == 0 => return Net::EMPTY,
            _ => {}
        }
        if op.is_commutative() && (self.is_constant(a), a) > (self.is_constant(b), b) {
            std::mem::swap(&mut a, &mut b);
        }
        if op.is_shift() {
            b = self.trim(b);
        }
        self.fold(operator, width, &[a, b])
            .or_else(|| self.simplify_binary(op, a, b))
            .unwrap_or_else(|| self.intern(operator, width, &[a, b]))
    }

    fn simplify_binary(&mut self, op: BinaryOp, a: Net, b: Net) -> Option<Net> {
        let width = self.width(a);
        match op {
            And | Or | Xor => self.simplify_bitwise(op, a, b),
            Add | Sub if width == 1 => Some(self.xor(a, b)),
            Mul if width == 1 => Some(self.and(a, b)),
            Add => self.simplify_sum(a, b),
            Sub => self.simplify_difference(a, b),
            _ if self.is_zero(a) => Some(a),
            Shl | ShrU | ShrS => self.shift_by(op, a, self.as_constant(b)?.to_index()),
            _ if self.is_zero(b) => Some(b),
            Mul | DivU | ModU => self.simplify_by_power_of_two(op, a, b),
            DivS | ModS => {
                let unsigned = if op == DivS { DivU } else { ModU };
                let positive = self.significant_width(a).max(self.significant_width(b)) < width;
                positive.then(|| self.binary(unsigned, a, b))
            }
        }
    }

    fn simplify_sum(&mut self, a: Net, b: Net) -> Option<Net> {
        if self.is_zero(b) {
            return Some(a);
        }
        for (low, high) in [(a, b), (b, a)] {
            if self.significant_width(low) <= self.trailing_zeros(high) {
                let low = self.trim(low);
                return Some(self.overlay(high, 0, low));
            }
        }
        match self.view(a) {
            (Operator::Binary(Add), &[x, addend]) => {
                let total = self.fold(Operator::Binary(Add), self.width(a), &[addend, b])?;
                Some(self.binary(Add, x, total))
            }
            _ => self.through_constant_choice(Operator::Binary(Add), self.width(a), a, b),
        }
    }

    fn simplify_difference(&mut self, a: Net, b: Net) -> Option<Net> {
        if a == b {
            return Some(self.zero(self.width(a)));
        }
        if let Some(subtrahend) = self.as_constant(b) {
            let addend = self.constant(subtrahend.negate());
            return Some(self.binary(Add, a, addend));
        }
        if let (Operator::Binary(Sub), &[minuend, x]) = self.view(b)
            && let Some(distance) = self.fold(Operator::Binary(Sub), self.width(a), &[a, minuend])
        {
            return Some(self.binary(Add, x, distance));
        }
        // Taking from all ones borrows nothing. Indices into ascending arrays look like this.
        let significant = self.significant_width(b);
        let covered = self.as_constant(a)?.slice(0, significant).is_ones();
        covered.then(|| {
            let low = self.trim(b);
            let inverse = self.not(low);
            self.overlay(a, 0, inverse)
        })
    }

    fn simplify_by_power_of_two(&mut self, op: BinaryOp, a: Net, b: Net) -> Option<Net> {
        let log2 = self.as_constant(b).filter(|bits| bits.count_ones() == 1)?.trailing_zeros();
        if op == ModU {
            let low = self.slice(a, 0, log2);
            return Some(self.resize(low, self.width(a), false));
        }
        self.shift_by(if op == Mul { Shl } else { ShrU }, a, log2.into())
    }

    fn shift_by(&mut self, op: BinaryOp, net: Net, amount: u64) -> Option<Net> {
        let width = self.width(net);
        let amount = amount.min(width.into()) as u32;
        if op == Shl {
            let parts = [self.zero(amount), self.slice(net, 0, width - amount)];
            return Some(self.concat(parts));
        }
        let amount = if op == ShrS { amount.min(width - 1) } else { amount };
        let kept = self.slice(net, amount, width - amount);
        Some(self.resize(kept, width, op == ShrS))
    }

    /// `(c ? k : l) op m` is a choice between constants too, if `k`, `l` and `m` are constants.
    pub(crate) fn through_constant_choice(
        &mut self,
        operator: Operator,
        width: u32,
        choice: Net,
        constant: Net,
    ) -> Option<Net> {
        let (Operator::Mux, &[select, yes, no]) = self.view(choice) else { return None };
        let yes = self.fold(operator, width, &[yes, constant])?;
        let no = self.fold(operator, width, &[no, constant])?;
        Some(self.mux(select, yes, no))
    }
}
