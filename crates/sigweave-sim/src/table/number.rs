//! The numbers in a table's cells. `std` would take longer over them than the simulation does.

use num_bigint::BigUint;
use sigweave_ir::Bits;

use crate::Pin;

fn digits_and_radix(cell: &[u8]) -> (&[u8], u32) {
    match cell {
        [b'0', b'x' | b'X', digits @ ..] => (digits, 16),
        digits => (digits, 10),
    }
}

/// The value of each byte as a digit. What is no digit is too big for any radix.
const DIGITS: [u8; 256] = {
    let (mut values, mut byte) = ([u8::MAX; 256], 0);
    while byte < 128 {
        if let Some(digit) = (byte as u8 as char).to_digit(16) {
            values[byte] = digit as u8;
        }
        byte += 1;
    }
    values
};

fn is_number(digits: &[u8], radix: u32) -> bool {
    !digits.is_empty() && digits.iter().all(|&digit| u32::from(DIGITS[usize::from(digit)]) < radix)
}

/// The value of at most 16 digits, if they are digits.
#[inline]
fn word<const RADIX: u8>(digits: &[u8]) -> Option<u64> {
    let (mut word, mut highest) = (0u64, 0);
    for &digit in digits {
        let digit = DIGITS[usize::from(digit)];
        word = word.wrapping_mul(RADIX.into()).wrapping_add(digit.into());
        highest = highest.max(digit);
    }
    (highest < RADIX).then_some(word)
}

/// Gives `words` the number in `cell`, if there is one and it fits `width` bits.
#[inline]
pub(super) fn parse(cell: &[u8], width: u32, words: &mut [u64]) -> Option<()> {
    match (cell, &mut *words) {
        (&[digit @ b'0'..=b'9'], [only]) => *only = (digit - b'0').into(),
        ([b'0', b'x', digits @ ..], [only]) if (1..=16).contains(&digits.len()) => {
            *only = word::<16>(digits)?;
        }
        _ => parse_any(cell, width, words)?,
    }
    (words.last()? >> ((width - 1) % 64) <= 1).then_some(())
}

/// Gives `words` the number in `cell`, if there is one and they can hold it.
fn parse_any(cell: &[u8], width: u32, words: &mut [u64]) -> Option<()> {
    words.fill(0);
    let (digits, radix) = digits_and_radix(cell);
    let first = digits.iter().position(|&digit| digit != b'0');
    let digits = &digits[first.or(digits.len().checked_sub(1))?..];
    if radix == 16 {
        for (at, chunk) in digits.rchunks(16).enumerate() {
            *words.get_mut(at)? = word::<16>(chunk)?;
        }
    } else if digits.len() <= 16 {
        words[0] = word::<10>(digits)?;
    } else {
        // Every digit takes over three bits, so a longer number is not worth converting.
        (is_number(digits, 10) && digits.len() <= width as usize / 3 + 1).then_some(())?;
        for (at, word) in BigUint::parse_bytes(digits, 10)?.iter_u64_digits().enumerate() {
            *words.get_mut(at)? = word;
        }
    }
    Some(())
}

/// Why `cell` has no value for `pin`.
#[cold]
pub(super) fn unfit(cell: &[u8], Pin { name, width, .. }: &Pin) -> String {
    let ((digits, radix), text) = (digits_and_radix(cell), String::from_utf8_lossy(cell));
    if cell.is_empty() {
        format!("the input `{name}` has no value")
    } else if is_number(digits, radix) {
        format!(
            "{text} does not fit `{name}`, which has {width} {}",
            if *width == 1 { "bit" } else { "bits" }
        )
    } else {
        format!(
            "`{text}` is no value for `{name}`: write decimal digits, or hexadecimal after `0x`"
        )
    }
}

/// A value as a table has it: one decimal digit, or else hexadecimal.
pub fn table_value(value: &Bits) -> String {
    let mut text = Vec::new();
    spell(value.words(), &mut text);
    String::from_utf8_lossy(&text).into_owned()
}

/// The two hexadecimal digits of each byte.
const PAIRS: [[u8; 2]; 256] = {
    let (mut pairs, mut byte, digits) = ([[0; 2]; 256], 0, b"0123456789abcdef");
    while byte < 256 {
        pairs[byte] = [digits[byte / 16], digits[byte % 16]];
        byte += 1;
    }
    pairs
};

#[inline]
pub(super) fn spell(mut words: &[u64], text: &mut Vec<u8>) {
    while let [rest @ .., 0] = words
        && !rest.is_empty()
    {
        words = rest;
    }
    match *words {
        [] => text.push(b'0'),
        [digit @ ..10] => text.push(b'0' + digit as u8),
        [ref rest @ .., top] => {
            let digits = |word: u64| word.to_be_bytes().map(|byte| PAIRS[usize::from(byte)]);
            let unused = top.leading_zeros() / 4;
            text.extend_from_slice(b"0x");
            text.extend_from_slice(digits(top << (4 * unused)).as_flattened());
            text.truncate(text.len() - unused as usize);
            rest.iter().rev().for_each(|&word| text.extend_from_slice(digits(word).as_flattened()));
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(sigweave_testing::seeded(512))]

        #[test]
        fn numbers_are_read_and_spelled_as_big_integers_are(
            bytes in prop::collection::vec(prop_oneof![Just(0u8), any::<u8>()], 0..26),
            spare in -2..70i64,
            zeros in 0..20usize,
        ) {
            let (number, zeros) = (BigUint::from_bytes_le(&bytes), "0".repeat(zeros));
            let width = (number.bits() as i64 + spare).max(1) as u32;
            let expected = (number.bits() <= width.into()).then(|| Bits::from_biguint(width, &number));
            let short = if number < 10u8.into() { format!("{number}") } else { format!("{number:#x}") };
            for cell in [&short, &format!("{zeros}{number}"), &format!("0X{zeros}{number:X}")] {
                let mut words = vec![u64::MAX; width.div_ceil(64) as usize];
                let found = parse(cell.as_bytes(), width, &mut words).map(|()| &words[..]);
                prop_assert_eq!(found, expected.as_ref().map(Bits::words), "{}", cell);
            }
            prop_assert!(expected.is_none_or(|value| table_value(&value) == short));
        }
    }

    #[test]
    fn what_is_not_a_number_has_no_value() {
        for cell in
            ["", "0x", "x", "a", "-1", "+1", "0xg", "1_000", "0x0x1", "1_000_000_000_000_000"]
        {
            for words in [&mut [0][..], &mut [0; 2]] {
                assert_eq!(parse(cell.as_bytes(), 64 * words.len() as u32, words), None, "{cell}");
            }
        }
    }
}
