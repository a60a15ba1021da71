//! Each word-level operator as gates. A word is its literals, lowest first.

use sigweave_ir::BinaryOp;

use super::gates::{Gates, Lit};
use crate::{Comparison, Operator};

pub(super) type Word = Vec<Lit>;

/// About how many gates [`Gates::word`] makes.
pub(super) fn cost(operator: Operator, width: u32, widest_operand: u32) -> u64 {
    let width = u64::from(width);
    match operator {
        Operator::Slice { .. } | Operator::Constant(_) | Operator::Leaf(_) => width,
        Operator::Binary(BinaryOp::Add | BinaryOp::Sub) => 4 * width,
        Operator::Binary(op) if op.is_bitwise() => width,
        Operator::Binary(op) if op.is_shift() => width * u64::from(width.ilog2() + 1),
        Operator::Binary(_) => 4 * width * width,
        _ => width.max(widest_operand.into()),
    }
}

impl Gates {
    /// The result of an operator that is not a constant, a leaf or a slice.
    pub(super) fn word(&mut self, operator: Operator, width: usize, operands: &[Word]) -> Word {
        match (operator, operands) {
            (Operator::Not, [a]) => inverse(a),
            (Operator::Binary(op), [a, b]) => self.binary(op, a, b),
            (Operator::Compare(comparison), [a, b]) => vec![self.compare(comparison, a, b)],
            (Operator::Parity, [a]) => vec![self.reduce(a, Gates::xor)],
            (Operator::Mux, [select, yes, no]) => self.choose(select[0], yes, no),
            (Operator::OneHot, [default, arms @ ..]) => arms
                .rchunks_exact(2)
                .fold(default.clone(), |rest, arm| self.choose(arm[0][0], &arm[1], &rest)),
            (Operator::Index | Operator::Read, [array, index]) => self.index(array, index, width),
            _ => operands.concat(),
        }
    }

    fn zeros(&self, width: usize) -> Word {
        vec![self.constant(false); width]
    }

    fn zip(&mut self, a: &[Lit], b: &[Lit], gate: fn(&mut Gates, Lit, Lit) -> Lit) -> Word {
        a.iter().zip(b).map(|(&a, &b)| gate(self, a, b)).collect()
    }

    fn reduce(&mut self, word: &[Lit], gate: fn(&mut Gates, Lit, Lit) -> Lit) -> Lit {
        word.iter().fold(self.constant(false), |so_far, &bit| gate(self, so_far, bit))
    }

    fn choose(&mut self, select: Lit, yes: &[Lit], no: &[Lit]) -> Word {
        yes.iter().zip(no).map(|(&yes, &no)| self.mux(select, yes, no)).collect()
    }

    fn binary(&mut self, op: BinaryOp, a: &[Lit], b: &[Lit]) -> Word {
        match op {
            BinaryOp::And => self.zip(a, b, Gates::and),
            BinaryOp::Or => self.zip(a, b, Gates::or),
            BinaryOp::Xor => self.zip(a, b, Gates::xor),
            BinaryOp::Add => self.add(a, b, false).0,
            BinaryOp::Sub => self.subtract(a, b).0,
            // In one order, so that `a * b` and `b * a` are the same gates.
            BinaryOp::Mul => self.multiply(a.max(b), a.min(b)),
            BinaryOp::DivU => self.divide(a, b).0,
            BinaryOp::ModU => self.divide(a, b).1,
            BinaryOp::DivS | BinaryOp::ModS => self.divide_signed(op, a, b),
            BinaryOp::ShrU => self.shift_right(a.to_vec(), b, self.constant(false)),
            BinaryOp::ShrS => self.shift_right(a.to_vec(), b, a[a.len() - 1]),
            BinaryOp::Shl => {
                let mirrored = a.iter().rev().copied().collect();
                self.shift_right(mirrored, b, self.constant(false)).into_iter().rev().collect()
            }
        }
    }

    /// The sum and the carry out.
    fn add(&mut self, a: &[Lit], b: &[Lit], carry: bool) -> (Word, Lit) {
        let mut carry = self.constant(carry);
        let bits = a.iter().zip(b).map(|(&a, &b)| {
            let differ = self.xor(a, b);
            let sum = self.xor(differ, carry);
            carry = self.mux(differ, carry, a);
            sum
        });
        (bits.collect(), carry)
    }

    /// The difference, and whether `a` is at least `b`.
    fn subtract(&mut self, a: &[Lit], b: &[Lit]) -> (Word, Lit) {
        self.add(a, &inverse(b), true)
    }

    fn multiply(&mut self, a: &[Lit], b: &[Lit]) -> Word {
        let mut product = self.zeros(a.len());
        for (at, &bit) in b.iter().enumerate() {
            let row: Word = a[..a.len() - at].iter().map(|&a| self.and(a, bit)).collect();
            let sum = self.add(&product[at..], &row, false).0;
            product[at..].copy_from_slice(&sum);
        }
        product
    }

    /// The quotient and the remainder, by restoring division.
    fn divide(&mut self, a: &[Lit], b: &[Lit]) -> (Word, Word) {
        let zeros = self.zeros(a.len());
        let divisor = [b, &zeros[..1]].concat();
        let (mut quotient, mut remainder) = (zeros.clone(), zeros.clone());
        for at in (0..a.len()).rev() {
            remainder.insert(0, a[at]);
            let (difference, fits) = self.subtract(&remainder, &divisor);
            remainder = self.choose(fits, &difference[..a.len()], &remainder);
            quotient[at] = fits;
        }
        let defined = self.reduce(b, Gates::or);
        (self.choose(defined, &quotient, &zeros), self.choose(defined, &remainder, &zeros))
    }

    fn divide_signed(&mut self, op: BinaryOp, a: &[Lit], b: &[Lit]) -> Word {
        let (a_sign, b_sign) = (a[a.len() - 1], b[b.len() - 1]);
        let magnitudes = (self.negate_if(a_sign, a), self.negate_if(b_sign, b));
        let (quotient, remainder) = self.divide(&magnitudes.0, &magnitudes.1);
        if op == BinaryOp::ModS {
            return self.negate_if(a_sign, &remainder);
        }
        let negative = self.xor(a_sign, b_sign);
        self.negate_if(negative, &quotient)
    }

    fn negate_if(&mut self, condition: Lit, word: &[Lit]) -> Word {
        let negated = self.subtract(&self.zeros(word.len()), word).0;
        self.choose(condition, &negated, word)
    }

    fn shift_right(&mut self, mut word: Word, amount: &[Lit], fill: Lit) -> Word {
        let (stages, beyond) = amount.split_at(amount.len().min(word.len().ilog2() as usize + 1));
        for (stage, &bit) in stages.iter().enumerate() {
            let shifted: Word =
                (0..word.len()).map(|at| *word.get(at + (1 << stage)).unwrap_or(&fill)).collect();
            word = self.choose(bit, &shifted, &word);
        }
        let too_far = self.reduce(beyond, Gates::or);
        self.choose(too_far, &vec![fill; word.len()], &word)
    }

    pub(super) fn compare(&mut self, comparison: Comparison, a: &[Lit], b: &[Lit]) -> Lit {
        let differences = self.zip(a, b, Gates::xor);
        if comparison == Comparison::Equal {
            return !self.reduce(&differences, Gates::or);
        }
        // The highest bit that differs decides, and a sign bit counts the other way round.
        (0..a.len()).fold(self.constant(false), |less, at| {
            let is_sign = comparison == Comparison::LessSigned && at + 1 == a.len();
            self.mux(differences[at], if is_sign { a[at] } else { b[at] }, less)
        })
    }

    fn index(&mut self, array: &[Lit], index: &[Lit], width: usize) -> Word {
        let zeros = self.zeros(width);
        let mut words: Vec<Word> = array.chunks(width).map(<[Lit]>::to_vec).collect();
        for &bit in index {
            let pairs = words.chunks(2);
            words = pairs
                .map(|pair| self.choose(bit, pair.get(1).unwrap_or(&zeros), &pair[0]))
                .collect();
        }
        words.swap_remove(0)
    }
}

fn inverse(word: &[Lit]) -> Word {
    word.iter().map(|&bit| !bit).collect()
}
