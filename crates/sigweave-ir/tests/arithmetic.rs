//! Constants and their operators, against arbitrary-precision integers.

use num_bigint::{BigInt, BigUint, Sign};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sigweave_ir::{BinaryOp, Bits, DerivedOp, Predicate, UnaryOp};

fn unsigned(bits: &Bits) -> BigInt {
    bits.to_biguint().into()
}

fn signed(bits: &Bits) -> BigInt {
    unsigned(bits) - (BigInt::from(u8::from(bits.is_negative())) << bits.width())
}

fn wrap(width: u32, value: BigInt) -> Bits {
    let mask = (BigInt::from(1) << width) - 1u8;
    Bits::from_biguint(width, (value & mask).magnitude())
}

/// Values of `width` bits that often have small, full or empty words.
fn value(width: u32) -> impl Strategy<Value = Bits> {
    let word = prop_oneof![any::<u64>(), Just(0), Just(u64::MAX), Just(1 << 63), 0..200u64];
    (prop::collection::vec(word, 1..5), any::<bool>()).prop_map(move |(words, invert)| {
        let bits = Bits::from_words(width, words);
        if invert { bits.not() } else { bits }
    })
}

fn pair() -> impl Strategy<Value = (Bits, Bits)> {
    prop_oneof![0..6u32, 62..67u32, 126..131u32, 0..250u32]
        .prop_flat_map(|width| (value(width), value(width)))
}

/// The quotient rounded down, or up.
fn rounded(a: BigInt, b: BigInt, up: bool) -> BigInt {
    if b.sign() == Sign::NoSign {
        return b;
    }
    let (a, b) = if b.sign() == Sign::Minus { (-a, -b) } else { (a, b) };
    let a = if up { a + &b - 1 } else { a };
    let remainder = (&a % &b + &b) % &b;
    (a - remainder) / b
}

proptest! {
    #![proptest_config(Config { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn binary_operators((a, b) in pair()) {
        let (x, y, sx, sy) = (unsigned(&a), unsigned(&b), signed(&a), signed(&b));
        let shift = b.to_index().min(1000);
        let divided = |divide: &dyn Fn() -> BigInt| if b.is_zero() { BigInt::ZERO } else { divide() };
        for (op, expected) in [
            (BinaryOp::Add, &x + &y),
            (BinaryOp::Sub, &x - &y),
            (BinaryOp::Mul, &x * &y),
            (BinaryOp::DivU, divided(&|| &x / &y)),
            (BinaryOp::ModU, divided(&|| &x % &y)),
            (BinaryOp::DivS, divided(&|| &sx / &sy)),
            (BinaryOp::ModS, divided(&|| &sx % &sy)),
            (BinaryOp::And, &x & &y),
            (BinaryOp::Or, &x | &y),
            (BinaryOp::Xor, &x ^ &y),
            (BinaryOp::Shl, &x << shift),
            (BinaryOp::ShrU, &x >> shift),
            (BinaryOp::ShrS, &sx >> shift),
        ] {
            prop_assert_eq!(op.apply(&a, &b), wrap(a.width(), expected), "{:?}", op);
        }
    }

    #[test]
    fn derived_operators((a, b) in pair()) {
        let (x, y, sx, sy) = (|| unsigned(&a), || unsigned(&b), || signed(&a), || signed(&b));
        let power = match b.is_negative() && *sx().magnitude() != BigUint::from(1u8) {
            true => BigInt::ZERO,
            false => x().modpow(&y(), &(BigInt::from(1) << a.width())),
        };
        for (op, expected) in [
            (DerivedOp::MinU, x().min(y())),
            (DerivedOp::MaxU, x().max(y())),
            (DerivedOp::MinS, sx().min(sy())),
            (DerivedOp::MaxS, sx().max(sy())),
            (DerivedOp::CeilDivU, rounded(x(), y(), true)),
            (DerivedOp::CeilDivS, rounded(sx(), sy(), true)),
            (DerivedOp::FloorDivS, rounded(sx(), sy(), false)),
            (DerivedOp::Power, power),
        ] {
            prop_assert_eq!(op.apply(&a, &b), wrap(a.width(), expected), "{:?}", op);
        }
    }

    #[test]
    fn comparisons((a, b) in pair()) {
        use Predicate::*;
        for b in [&a, &b] {
            let (plain, with_sign) = (unsigned(&a).cmp(&unsigned(b)), signed(&a).cmp(&signed(b)));
            let found = [Eq, Ne, Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge].map(|predicate| predicate.holds(&a, b));
            let orders = [plain, with_sign].map(|order| [order.is_lt(), order.is_le(), order.is_gt(), order.is_ge()]);
            prop_assert_eq!(&found[..2], [plain.is_eq(), plain.is_ne()]);
            prop_assert_eq!(&found[2..], orders.concat());
        }
    }

    #[test]
    fn unary_operators((a, _) in pair(), to in 0..200u32) {
        let (x, width) = (a.to_biguint(), a.width());
        let mirrored: BigInt = (0..width).map(|bit| BigInt::from(u8::from(x.bit(bit.into()))) << (width - 1 - bit)).sum();
        let thrice: BigInt = (0..3).map(|copy| unsigned(&a) << (copy * width)).sum();
        for (op, width, expected) in [
            (UnaryOp::Parity, 1, x.count_ones().into()),
            (UnaryOp::CountOnes, width, x.count_ones().into()),
            (UnaryOp::LeadingZeros, width, (u64::from(width) - x.bits()).into()),
            (UnaryOp::TrailingZeros, width, x.trailing_zeros().unwrap_or(width.into()).into()),
            (UnaryOp::Reverse, width, mirrored),
            (UnaryOp::Replicate, 3 * width, thrice),
            (UnaryOp::Resize { signed: false }, to, unsigned(&a)),
            (UnaryOp::Resize { signed: true }, to, signed(&a)),
        ] {
            prop_assert_eq!(op.apply(&a, width), wrap(width, expected), "{:?}", op);
        }
    }

    #[test]
    fn slices((a, _) in pair(), (part, _) in pair(), low in 0..260u32) {
        prop_assert_eq!(a.slice(low.into(), part.width()), wrap(part.width(), unsigned(&a) >> low));
        let hole = unsigned(&Bits::ones(part.width())) << low;
        let mut written = a.clone();
        written.set_slice(low, &part);
        prop_assert_eq!(written, wrap(a.width(), unsigned(&a) & !hole | unsigned(&part) << low));
        let joined = unsigned(&a) | unsigned(&part) << a.width();
        prop_assert_eq!(Bits::concat([&a, &part].into_iter()), wrap(a.width() + part.width(), joined));
        prop_assert_eq!(format!("{a} {a:x}"), format!("{0} {0:x}", unsigned(&a)));
    }
}
