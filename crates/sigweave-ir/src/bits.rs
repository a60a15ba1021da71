//! Two-state constants of any width, zero included.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use num_bigint::BigUint;
use smallvec::{SmallVec, smallvec};

/// A vector of bits. Bit 0 is the lowest.
#[derive(Eq, Default)]
pub struct Bits {
    width: u32,
    /// Lowest word first. Bits above `width` are zero, so that equal values compare equal.
    words: SmallVec<[u64; 2]>,
}

impl PartialEq for Bits {
    // Comparing the slices would call `memcmp` for a single word.
    #[inline]
    fn eq(&self, other: &Bits) -> bool {
        self.width == other.width && self.words.iter().zip(&other.words).all(|(a, b)| a == b)
    }
}

impl Hash for Bits {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.width);
        self.words.iter().for_each(|&word| state.write_u64(word));
    }
}

impl Clone for Bits {
    // The derived clone would push word by word.
    #[inline]
    fn clone(&self) -> Self {
        match self.words[..] {
            [word] => Bits::from_u64(self.width, word),
            _ => Bits { width: self.width, words: SmallVec::from_slice(&self.words) },
        }
    }
}

fn word_count(width: u32) -> usize {
    width.div_ceil(64) as usize
}

#[inline]
fn low_mask(count: u32) -> u64 {
    if count >= 64 { u64::MAX } else { (1 << count) - 1 }
}

impl Bits {
    #[inline]
    pub fn zero(width: u32) -> Bits {
        let words = match word_count(width) {
            count @ ..=2 => SmallVec::from_buf_and_len([0; 2], count),
            count => smallvec![0; count],
        };
        Bits { width, words }
    }

    pub fn ones(width: u32) -> Bits {
        Bits { width, words: smallvec![u64::MAX; word_count(width)] }.trimmed()
    }

    pub fn from_bool(value: bool) -> Bits {
        Bits::from_u64(1, value.into())
    }

    /// The low `width` bits of `value`.
    #[inline]
    pub fn from_u64(width: u32, value: u64) -> Bits {
        match width {
            1..=64 => {
                Bits { width, words: SmallVec::from_buf_and_len([value & low_mask(width), 0], 1) }
            }
            _ => Bits::from_words(width, [value]),
        }
    }

    /// Takes words lowest first, cutting or padding with zeros to `width`.
    pub fn from_words(width: u32, words: impl IntoIterator<Item = u64>) -> Bits {
        let mut bits = Bits::zero(width);
        bits.words.iter_mut().zip(words).for_each(|(slot, word)| *slot = word);
        bits.trimmed()
    }

    /// The low `width` bits of `value`.
    pub fn from_biguint(width: u32, value: &BigUint) -> Bits {
        Bits::from_words(width, value.iter_u64_digits())
    }

    /// Joins `parts`, the first of them lowest.
    pub fn concat<'a>(parts: impl Iterator<Item = &'a Bits> + Clone) -> Bits {
        let mut joined = Bits::zero(parts.clone().map(Bits::width).sum());
        let mut low = 0;
        for part in parts {
            joined.set_slice(low, part);
            low += part.width;
        }
        joined
    }

    fn trimmed(mut self) -> Bits {
        if let Some(last) = self.words.last_mut() {
            *last &= low_mask((self.width - 1) % 64 + 1);
        }
        self
    }

    #[inline]
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The value as 64-bit words, lowest first.
    #[inline]
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    pub fn is_zero(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    pub fn is_ones(&self) -> bool {
        self.count_ones() == self.width
    }

    pub fn is_negative(&self) -> bool {
        self.width > 0 && self.bit(self.width - 1)
    }

    /// Bits past the width read as zero.
    pub fn bit(&self, index: u32) -> bool {
        self.word(index as usize / 64) >> (index % 64) & 1 == 1
    }

    /// A bit past the width is left alone.
    pub fn set_bit(&mut self, index: u32, value: bool) {
        if index < self.width {
            self.write_field(index, 1, value.into());
        }
    }

    pub fn count_ones(&self) -> u32 {
        self.words.iter().map(|word| word.count_ones()).sum()
    }

    pub fn trailing_zeros(&self) -> u32 {
        let lowest = self.words.iter().position(|&word| word != 0);
        lowest.map_or(self.width, |at| at as u32 * 64 + self.words[at].trailing_zeros())
    }

    /// How many bits the value needs as an unsigned number.
    pub fn significant_width(&self) -> u32 {
        let highest = self.words.iter().rposition(|&word| word != 0);
        highest.map_or(0, |at| (at as u32 + 1) * 64 - self.words[at].leading_zeros())
    }

    pub fn to_u64(&self) -> Option<u64> {
        self.words.iter().skip(1).all(|&word| word == 0).then(|| self.word(0))
    }

    /// The value as an index or a shift amount: anything too big is past every signal's end.
    pub fn to_index(&self) -> u64 {
        self.to_u64().unwrap_or(u64::MAX)
    }

    pub fn to_biguint(&self) -> BigUint {
        BigUint::new(self.words.iter().flat_map(|&w| [w as u32, (w >> 32) as u32]).collect())
    }

    fn word(&self, index: usize) -> u64 {
        self.words.get(index).copied().unwrap_or(0)
    }

    /// The `width` bits from `low` up. Bits past the end read as zero.
    pub fn slice(&self, low: u64, width: u32) -> Bits {
        let low = low.min(self.width.into());
        if let ([word], ..64) = (&self.words[..], low) {
            return Bits::from_u64(width, word >> low);
        }
        let (first, shift) = (low as usize / 64, low % 64);
        let words = (first..).map(|at| match shift {
            0 => self.word(at),
            _ => self.word(at) >> shift | self.word(at + 1) << (64 - shift),
        });
        Bits::from_words(width, words)
    }

    /// Overwrites the bits from `low` up. What overhangs the end is clipped.
    pub fn set_slice(&mut self, low: u32, value: &Bits) {
        let width = value.width.min(self.width.saturating_sub(low));
        for (done, &word) in (0..width).step_by(64).zip(&value.words) {
            self.write_field(low + done, (width - done).min(64), word);
        }
    }

    fn write_field(&mut self, low: u32, count: u32, value: u64) {
        let (at, shift) = (low as usize / 64, low % 64);
        let mask = low_mask(count);
        self.words[at] = self.words[at] & !(mask << shift) | (value & mask) << shift;
        if shift + count > 64 {
            let back = 64 - shift;
            self.words[at + 1] = self.words[at + 1] & !(mask >> back) | (value & mask) >> back;
        }
    }

    /// Truncates, or extends with zeros or with the sign.
    pub fn resize(&self, width: u32, signed: bool) -> Bits {
        if signed && self.is_negative() {
            self.not().slice(0, width).not()
        } else {
            self.slice(0, width)
        }
    }

    pub fn not(&self) -> Bits {
        self.zip_words(self, |word, _| !word)
    }

    pub fn negate(&self) -> Bits {
        Bits::zero(self.width).add_with_carry(&self.not(), true)
    }

    /// The absolute value of a signed number, to be read as unsigned.
    pub fn magnitude(&self) -> Bits {
        if self.is_negative() { self.negate() } else { self.clone() }
    }

    pub(crate) fn zip_words(&self, other: &Bits, mut join: impl FnMut(u64, u64) -> u64) -> Bits {
        if let [word] = self.words[..] {
            return Bits::from_u64(self.width, join(word, other.word(0)));
        }
        let words = self.words.iter().enumerate().map(|(at, &word)| join(word, other.word(at)));
        Bits::from_words(self.width, words)
    }

    pub(crate) fn add_with_carry(&self, other: &Bits, mut carry: bool) -> Bits {
        self.zip_words(other, |left, right| {
            let sum;
            (sum, carry) = left.carrying_add(right, carry);
            sum
        })
    }

    /// Compares two values of one width.
    pub fn compare(&self, other: &Bits, signed: bool) -> Ordering {
        let by_sign = other.is_negative().cmp(&self.is_negative());
        let by_bits = || self.words.iter().rev().cmp(other.words.iter().rev());
        if signed { by_sign.then_with(by_bits) } else { by_bits() }
    }
}

/// Unsigned decimal.
impl fmt::Display for Bits {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.to_u64() {
            Some(small) => fmt::Display::fmt(&small, f),
            None => fmt::Display::fmt(&self.to_biguint(), f),
        }
    }
}

impl fmt::LowerHex for Bits {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.to_u64() {
            Some(small) => fmt::LowerHex::fmt(&small, f),
            None => fmt::LowerHex::fmt(&self.to_biguint(), f),
        }
    }
}

impl fmt::Debug for Bits {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}'h{self:x}", self.width)
    }
}
