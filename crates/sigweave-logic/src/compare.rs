//! Comparisons.

use sigweave_ir::BinaryOp::Sub;
use sigweave_ir::{Bits, Predicate};
use smallvec::SmallVec;

use crate::Comparison::{self, Equal, LessSigned, LessUnsigned};
use crate::{Graph, Net, Operator};

impl Graph {
    pub fn compare(&mut self, comparison: Comparison, mut a: Net, mut b: Net) -> Net {
        debug_assert_eq!(self.width(a), self.width(b));
        let operator = Operator::Compare(comparison);
        if a == b {
            return (comparison == Equal).into();
        }
        if comparison == Equal && (self.is_constant(a), a) > (self.is_constant(b), b) {
            std::mem::swap(&mut a, &mut b);
        }
        self.fold(operator, 1, &[a, b])
            .or_else(|| self.compare_narrower(comparison, a, b))
            .or_else(|| match comparison {
                Equal => self.simplify_equality(a, b),
                LessUnsigned => self.simplify_less(a, b),
                LessSigned => self.simplify_sign_test(a, b),
            })
            .or_else(|| self.through_constant_choice(operator, 1, a, b))
            .unwrap_or_else(|| self.intern(operator, 1, &[a, b]))
    }

    pub fn equal(&mut self, a: Net, b: Net) -> Net {
        self.compare(Equal, a, b)
    }

    /// Whether the unsigned `net` is `value`, which may be more than it can hold.
    pub fn equals_number(&mut self, net: Net, value: u64) -> Net {
        match self.fitting(net, value) {
            Some(value) => self.equal(net, value),
            None => Net::FALSE,
        }
    }

    /// Whether the unsigned `net` is less than `bound`, which may be more than it can hold.
    pub fn is_below(&mut self, net: Net, bound: u64) -> Net {
        match self.fitting(net, bound) {
            Some(bound) => self.compare(LessUnsigned, net, bound),
            None => Net::TRUE,
        }
    }

    fn fitting(&mut self, net: Net, value: u64) -> Option<Net> {
        let width = self.width(net);
        (value.checked_shr(width).unwrap_or(0) == 0).then(|| self.number(width, value))
    }

    /// Whether any bit of `net` is 1.
    pub fn any(&mut self, net: Net) -> Net {
        let none = self.equals_number(net, 0);
        self.not(none)
    }

    pub fn predicate(&mut self, predicate: Predicate, a: Net, b: Net) -> Net {
        let (comparison, a, b, inverted) = match predicate {
            Predicate::Eq | Predicate::CaseEq | Predicate::WildEq => (Equal, a, b, false),
            Predicate::Ne | Predicate::CaseNe | Predicate::WildNe => (Equal, a, b, true),
            Predicate::Slt => (LessSigned, a, b, false),
            Predicate::Sle => (LessSigned, b, a, true),
            Predicate::Sgt => (LessSigned, b, a, false),
            Predicate::Sge => (LessSigned, a, b, true),
            Predicate::Ult => (LessUnsigned, a, b, false),
            Predicate::Ule => (LessUnsigned, b, a, true),
            Predicate::Ugt => (LessUnsigned, b, a, false),
            Predicate::Uge => (LessUnsigned, a, b, true),
        };
        let holds = self.compare(comparison, a, b);
        if inverted { self.not(holds) } else { holds }
    }

    /// Drops high bits that are zero on both sides, which also makes the comparison unsigned, or
    /// that repeat the sign on both sides, which keeps both orders.
    fn compare_narrower(&mut self, comparison: Comparison, a: Net, b: Net) -> Option<Net> {
        let (comparison, width) = match self.significant_width(a).max(self.significant_width(b)) {
            all if all == self.width(a) => {
                (comparison, self.signed_width(a).max(self.signed_width(b)))
            }
            fewer => (if comparison == Equal { Equal } else { LessUnsigned }, fewer),
        };
        (width < self.width(a)).then(|| {
            let (a, b) = (self.slice(a, 0, width), self.slice(b, 0, width));
            self.compare(comparison, a, b)
        })
    }

    /// `a < 0` and `-1 < b` only look at the sign.
    fn simplify_sign_test(&mut self, a: Net, b: Net) -> Option<Net> {
        let top = self.width(a) - 1;
        if self.is_zero(b) {
            return Some(self.bit(a, top));
        }
        self.is_ones(a).then(|| {
            let negative = self.bit(b, top);
            self.not(negative)
        })
    }

    fn simplify_equality(&mut self, a: Net, b: Net) -> Option<Net> {
        if self.width(a) == 1 && self.is_constant(b) {
            return Some(if b == Net::TRUE { a } else { self.not(a) });
        }
        if self.are_inverse(a, b) {
            return Some(Net::FALSE);
        }
        self.as_constant(b)?;
        if let Some((unknown, solution)) = self.solve(a, b) {
            return Some(self.equal(unknown, solution));
        }
        self.parts(&a).iter().any(|&part| self.is_constant(part)).then_some(())?;
        self.equal_in_variable_parts(a, b)
    }

    /// Where `a` is a reversible step from some `x`, gives `x` and the `x` that makes `a` the constant `b`.
    fn solve(&mut self, a: Net, b: Net) -> Option<(Net, Net)> {
        match self.view(a) {
            (Operator::Not, &[x]) => Some((x, self.not(b))),
            // Only over what is not undone in turn, so that a long chain is no deep recursion.
            (Operator::Binary(Sub), &[k, x])
                if self.is_constant(k) && self.inverted(x).is_none() =>
            {
                Some((x, self.binary(Sub, k, b)))
            }
            _ => None,
        }
    }

    /// Decides the constant parts of the concatenation `a` against the constant `b` right away.
    fn equal_in_variable_parts(&mut self, a: Net, b: Net) -> Option<Net> {
        let mut variable: SmallVec<[Net; 8]> = SmallVec::new();
        let mut expected = Vec::new();
        for (&part, &low) in self.operands(a).iter().zip(self.part_offsets(a)) {
            let wanted = self.as_constant(b)?.slice(low.into(), self.width(part));
            match self.as_constant(part) {
                Some(bits) if *bits == wanted => {}
                Some(_) => return Some(Net::FALSE),
                None => {
                    variable.push(part);
                    expected.push(wanted);
                }
            }
        }
        let (a, b) = (self.concat(variable), self.constant(Bits::concat(expected.iter())));
        Some(self.equal(a, b))
    }

    fn simplify_less(&mut self, a: Net, b: Net) -> Option<Net> {
        if self.width(a) == 1 {
            return Some(self.and_not(b, a));
        }
        if let Some(bound) = self.as_constant(b) {
            if bound.is_zero() || bound.significant_width() > self.significant_width(a) {
                return Some((!bound.is_zero()).into());
            }
            let log2 = (bound.count_ones() == 1).then(|| bound.trailing_zeros())?;
            let high = self.slice(a, log2, self.width(a) - log2);
            return Some(self.equals_number(high, 0));
        }
        let bound = self.as_constant(a)?;
        if bound.significant_width() > self.significant_width(b) {
            return Some(Net::FALSE);
        }
        let log2 = (bound.count_ones() == bound.significant_width()).then(|| bound.count_ones())?;
        let high = self.slice(b, log2, self.width(b) - log2);
        Some(self.any(high))
    }
}
