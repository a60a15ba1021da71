//! Instructions that compute on words. What fits a word runs inline, and the rest goes to [`Bits`].

use sigweave_ir::{BinaryOp, Bits, DerivedOp, Predicate, UnaryOp};

use crate::words::{Slot, Span, low_mask};

/// A run that is longer is copied by one instruction, and not by one for each word.
const UNROLLED_BITS: u32 = 256;

pub(crate) const TABLE_INPUTS: usize = 4;

/// The words of a frame in which no number of 16 bits is out of bounds, so that none is checked.
pub(crate) const SMALL_FRAME: usize = 1 << 16;

/// Operands are the numbers of words in a frame. `spare` is how many bits of a word are unused.
#[derive(Clone, Debug)]
pub(crate) enum Compute {
    And {
        to: u32,
        a: u32,
        b: u32,
    },
    Or {
        to: u32,
        a: u32,
        b: u32,
    },
    Xor {
        to: u32,
        a: u32,
        b: u32,
    },
    Add {
        to: u32,
        a: u32,
        b: u32,
        spare: u8,
    },
    Sub {
        to: u32,
        a: u32,
        b: u32,
        spare: u8,
    },
    Mul {
        to: u32,
        a: u32,
        b: u32,
        spare: u8,
    },
    Shl {
        to: u32,
        a: u32,
        b: u32,
        spare: u8,
    },
    ShrU {
        to: u32,
        a: u32,
        b: u32,
    },
    ShrS {
        to: u32,
        a: u32,
        b: u32,
        spare: u8,
    },
    Equal {
        to: u32,
        a: u32,
        b: u32,
        negate: bool,
    },
    Less {
        to: u32,
        a: u32,
        b: u32,
        negate: bool,
    },
    LessSigned {
        to: u32,
        a: u32,
        b: u32,
        negate: bool,
        spare: u8,
    },
    Parity {
        to: u32,
        a: u32,
    },
    Mux {
        to: u32,
        select: u32,
        yes: u32,
        no: u32,
    },
    WideMux {
        to: u32,
        select: u32,
        yes: u32,
        no: u32,
        words: u32,
    },
    /// Sets the bits under `mask` from a rotated word.
    Move {
        to: u32,
        from: u32,
        rotate: u8,
        mask: u64,
    },
    /// Sets all bits under `mask` to one bit of a word.
    Fill {
        to: u32,
        from: u32,
        bit: u8,
        mask: u64,
    },
    /// Any function of values that have one bit. Together they number a bit of `table`.
    Table {
        to: u32,
        inputs: [u32; TABLE_INPUTS],
        table: u16,
    },
    General(Box<General>),
}

#[derive(Clone, Debug)]
pub(crate) enum General {
    Copy {
        to: Span,
        from: Span,
    },
    Binary(BinaryOp, [Slot; 3]),
    Derived(DerivedOp, [Slot; 3]),
    Compare(Predicate, [Slot; 3]),
    Unary(UnaryOp, [Slot; 2]),
    /// The result, an array of elements as wide as that, and an index.
    Element([Slot; 3]),
}

/// Numbers the kinds of instruction, in an order in which they tend to feed each other.
macro_rules! kinds {
    ($($kind:ident)*) => {
        enum Kind { $($kind),* }

        impl Compute {
            pub(crate) const KINDS: u64 = [$(Kind::$kind),*].len() as u64;

            pub(crate) fn kind(&self) -> u64 {
                match self { $(Compute::$kind { .. } => Kind::$kind as u64),* }
            }

            /// Runs instructions of one kind, in a loop that does not have to ask what each is.
            #[inline(always)]
            pub(crate) fn run_batch<const SMALL: bool>(batch: &[Compute], frame: &mut [u64]) {
                match batch.first() {
                    $(Some(Compute::$kind { .. }) => for compute in batch {
                        if let Compute::$kind { .. } = compute {
                            compute.run_in::<SMALL>(frame);
                        }
                    })*
                    None => {}
                }
            }
        }
    };
}

kinds!(Move Fill General Add Sub Mul Shl ShrU ShrS Parity Less LessSigned Equal Table Xor And Or Mux WideMux);

impl Compute {
    #[inline(always)]
    pub(crate) fn run(&self, frame: &mut [u64]) {
        self.run_in::<false>(frame);
    }

    /// `SMALL` tells that `frame` is a [`SMALL_FRAME`].
    #[inline(always)]
    fn run_in<const SMALL: bool>(&self, frame: &mut [u64]) {
        let index = |word: u32| if SMALL { word as usize % SMALL_FRAME } else { word as usize };
        let get = |word: u32| frame[index(word)];
        let signed = |word: u32, spare: u8| (get(word) << spare) as i64;
        let cut = |value: u64, spare: u8| value & u64::MAX >> spare;
        let merge = |to: u32, bits: u64, mask: u64| get(to) & !mask | bits & mask;
        let (to, value) = match *self {
            Self::And { to, a, b } => (to, get(a) & get(b)),
            Self::Or { to, a, b } => (to, get(a) | get(b)),
            Self::Xor { to, a, b } => (to, get(a) ^ get(b)),
            Self::Add { to, a, b, spare } => (to, cut(get(a).wrapping_add(get(b)), spare)),
            Self::Sub { to, a, b, spare } => (to, cut(get(a).wrapping_sub(get(b)), spare)),
            Self::Mul { to, a, b, spare } => (to, cut(get(a).wrapping_mul(get(b)), spare)),
            Self::Shl { to, a, b, spare } => {
                (to, if get(b) < 64 { cut(get(a) << get(b), spare) } else { 0 })
            }
            Self::ShrU { to, a, b } => (to, if get(b) < 64 { get(a) >> get(b) } else { 0 }),
            Self::ShrS { to, a, b, spare } => {
                (to, (signed(a, spare) >> get(b).min(63)) as u64 >> spare)
            }
            Self::Equal { to, a, b, negate } => (to, ((get(a) == get(b)) != negate).into()),
            Self::Less { to, a, b, negate } => (to, ((get(a) < get(b)) != negate).into()),
            Self::LessSigned { to, a, b, negate, spare } => {
                (to, ((signed(a, spare) < signed(b, spare)) != negate).into())
            }
            Self::Parity { to, a } => (to, (get(a).count_ones() & 1).into()),
            Self::Mux { to, select, yes, no } => {
                (to, std::hint::select_unpredictable(get(select) != 0, get(yes), get(no)))
            }
            Self::Move { to, from, rotate, mask } => {
                (to, merge(to, get(from).rotate_left(rotate.into()), mask))
            }
            Self::Fill { to, from, bit, mask } => {
                (to, merge(to, (get(from) >> bit & 1).wrapping_neg(), mask))
            }
            Self::Table { to, ref inputs, table } => {
                let row = inputs.iter().rfold(0, |row, &input| 2 * row + get(input));
                (to, u64::from(table) >> (row % 64) & 1)
            }
            Self::WideMux { to, select, yes, no, words } => {
                let from = if get(select) != 0 { yes } else { no } as usize;
                return frame.copy_within(from..from + words as usize, to as usize);
            }
            Self::General(ref general) => return general.run(frame),
        };
        frame[index(to)] = value;
    }
}

impl General {
    fn run(&self, frame: &mut [u64]) {
        let get = |slot: Slot| slot.read(frame);
        let (to, value) = match *self {
            Self::Copy { to, from } => return to.copy_from(frame, from),
            Self::Element([to, array, index]) => {
                let low = index.index(frame).saturating_mul(to.width.into());
                return to.span().copy_from(frame, array.span().part(low, to.width));
            }
            Self::Binary(op, [to, a, b]) => (to, op.apply(&get(a), &get(b))),
            Self::Derived(op, [to, a, b]) => (to, op.apply(&get(a), &get(b))),
            Self::Compare(predicate, [to, a, b]) => {
                (to, Bits::from_bool(predicate.holds(&get(a), &get(b))))
            }
            Self::Unary(op, [to, a]) => (to, op.apply(&get(a), to.width)),
        };
        to.span().write(frame, &value);
    }
}

/// Picks the instructions for an operation. Its result shares no word with an operand.
pub(crate) trait Emit {
    fn emit(&mut self, compute: Compute);

    fn emit_general(&mut self, general: General) {
        self.emit(Compute::General(Box::new(general)));
    }

    fn emit_binary(&mut self, op: BinaryOp, result: Slot, left: Slot, right: Slot) {
        let narrow = (1..=64).contains(&result.width) && right.width <= 64;
        let spare = 64u32.saturating_sub(result.width) as u8;
        let by_words = op.is_bitwise() && result.width <= UNROLLED_BITS;
        if !narrow && !by_words {
            return self.emit_general(General::Binary(op, [result, left, right]));
        }
        for word in 0..result.words() {
            let (to, a, b) = (result.word + word, left.word + word, right.word + word);
            self.emit(match op {
                BinaryOp::And => Compute::And { to, a, b },
                BinaryOp::Or => Compute::Or { to, a, b },
                BinaryOp::Xor => Compute::Xor { to, a, b },
                BinaryOp::Add => Compute::Add { to, a, b, spare },
                BinaryOp::Sub => Compute::Sub { to, a, b, spare },
                BinaryOp::Mul => Compute::Mul { to, a, b, spare },
                BinaryOp::Shl => Compute::Shl { to, a, b, spare },
                BinaryOp::ShrU => Compute::ShrU { to, a, b },
                BinaryOp::ShrS => Compute::ShrS { to, a, b, spare },
                _ => Compute::General(Box::new(General::Binary(op, [result, left, right]))),
            });
        }
    }

    fn emit_compare(&mut self, predicate: Predicate, result: Slot, left: Slot, right: Slot) {
        use Predicate::*;
        if !(1..=64).contains(&left.width) {
            return self.emit_general(General::Compare(predicate, [result, left, right]));
        }
        let (to, spare) = (result.word, (64 - left.width) as u8);
        let swapped = matches!(predicate, Sgt | Ugt | Sle | Ule);
        let (a, b) = if swapped { (right.word, left.word) } else { (left.word, right.word) };
        let negate = matches!(predicate, Ne | CaseNe | WildNe | Sle | Ule | Sge | Uge);
        self.emit(match predicate {
            Slt | Sle | Sgt | Sge => Compute::LessSigned { to, a, b, negate, spare },
            Ult | Ule | Ugt | Uge => Compute::Less { to, a, b, negate },
            _ => Compute::Equal { to, a, b, negate },
        });
    }

    fn emit_unary(&mut self, op: UnaryOp, result: Slot, a: Slot) {
        match op {
            UnaryOp::Parity if a.width <= 64 => {
                self.emit(Compute::Parity { to: result.word, a: a.word });
            }
            UnaryOp::Replicate if a.width == 1 && result.width <= UNROLLED_BITS => {
                self.emit_fill(result.span(), a.span().start);
            }
            _ => self.emit_general(General::Unary(op, [result, a])),
        }
    }

    /// Unlike the other operations, this may have `yes` or `no` as its result.
    fn emit_mux(&mut self, result: Slot, select: Slot, yes: Slot, no: Slot) {
        let (to, select, yes, no) = (result.word, select.word, yes.word, no.word);
        self.emit(match result.words() {
            1 => Compute::Mux { to, select, yes, no },
            words => Compute::WideMux { to, select, yes, no, words },
        });
    }

    /// Gives each bit of `target` the value of the bit at `source`.
    fn emit_fill(&mut self, target: Span, source: u64) {
        let (from, bit) = ((source / 64) as u32, (source % 64) as u8);
        target.pieces().for_each(|(to, mask, _)| self.emit(Compute::Fill { to, from, bit, mask }));
    }

    /// Copies as many bits as both spans have.
    fn emit_copy(&mut self, target: Span, source: Span) {
        let target = target.part(0, source.width);
        if target.width > UNROLLED_BITS {
            return self.emit_general(General::Copy { to: target, from: source });
        }
        let rotate = (target.start.wrapping_sub(source.start) % 64) as u8;
        for (to, mask, done) in target.pieces() {
            for (from, taken, more) in source.part(done.into(), mask.count_ones()).pieces() {
                let mask = low_mask(taken.count_ones()) << (mask.trailing_zeros() + more);
                self.emit(Compute::Move { to, from, rotate, mask });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::words::Layout;

    impl Emit for Vec<Compute> {
        fn emit(&mut self, compute: Compute) {
            self.push(compute);
        }
    }

    /// Runs what `emit` picks for a result that starts as `old`.
    fn run(old: &Bits, a: &Bits, b: &Bits, emit: impl Fn(&mut Vec<Compute>, [Slot; 3])) -> Bits {
        let (mut layout, mut code) = (Layout::default(), Vec::new());
        let slots = [old, a, b].map(|bits| layout.filled(bits));
        let mut frame = vec![0; layout.size as usize];
        layout.fill(&mut frame);
        emit(&mut code, slots);
        code.iter().for_each(|compute| compute.run(&mut frame));
        let words = Slot { width: slots[0].words() * 64, ..slots[0] }.span().read(&frame);
        assert!(words.significant_width() <= old.width(), "the spare bits are not zero");
        words.slice(0, old.width())
    }

    fn bits(width: u32) -> impl Strategy<Value = Bits> {
        let word = prop_oneof![any::<u64>(), 0..70u64, Just(u64::MAX), Just(1 << 63)];
        let words = (prop::collection::vec(word, 0..6), any::<bool>());
        words.prop_map(move |(words, invert)| {
            let bits = Bits::from_words(width, words);
            if invert { bits.not() } else { bits }
        })
    }

    fn operands() -> impl Strategy<Value = [Bits; 3]> {
        prop_oneof![0..9u32, 62..67u32, 0..330u32]
            .prop_flat_map(|width| [(); 3].map(|()| bits(width)))
    }

    proptest! {
        #![proptest_config(sigweave_testing::seeded(512))]

        #[test]
        fn operators_give_what_the_ir_defines([old, a, b] in operands()) {
            use {BinaryOp::*, Predicate::*};
            for op in [Add, Sub, Mul, DivU, DivS, ModU, ModS, And, Or, Xor, Shl, ShrU, ShrS] {
                let result = run(&old, &a, &b, |code, [to, a, b]| code.emit_binary(op, to, a, b));
                prop_assert_eq!(result, op.apply(&a, &b), "{:?}", op);
            }
            for test in [Eq, Ne, Slt, Sle, Sgt, Sge, Ult, Ule, Ugt, Uge, CaseEq, WildNe] {
                let emit = |code: &mut Vec<_>, [to, a, b]: [Slot; 3]| code.emit_compare(test, to, a, b);
                prop_assert_eq!(run(&Bits::zero(1), &a, &b, emit).bit(0), test.holds(&a, &b), "{:?}", test);
            }
        }

        #[test]
        fn copies_change_only_their_target([old, a, b] in operands(), to in 0..130u32, from in 0..130u32, width in 0..330u32) {
            let result = run(&old, &a, &b, |code, [target, source, _]| {
                code.emit_copy(target.span().part(to.into(), width), source.span().part(from.into(), width));
            });
            let mut expected = old.clone();
            expected.set_slice(to, &a.slice(from.into(), width.min(a.width().saturating_sub(from))));
            prop_assert_eq!(result, expected);
        }
    }
}
