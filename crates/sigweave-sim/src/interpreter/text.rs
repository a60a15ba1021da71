//! Strings, and numbers as `$display` writes them.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use sigweave_ir::{Bits, IntegerFormat, Radix};

/// The most bytes of distinct strings that one simulation may make.
pub(super) const MAX_TEXT_BYTES: usize = 1 << 28;

/// The strings that a simulation has made. Number 0 is the empty one.
#[derive(Default)]
pub(super) struct Texts {
    strings: IndexSet<String, FxBuildHasher>,
    bytes: usize,
}

impl Texts {
    /// Gives `None` past [`MAX_TEXT_BYTES`].
    pub(super) fn add(&mut self, text: String) -> Option<u64> {
        let size = text.len() + size_of::<String>();
        let (index, new) = self.strings.insert_full(text);
        self.bytes += if new { size } else { 0 };
        (self.bytes <= MAX_TEXT_BYTES).then_some(index as u64 + 1)
    }

    pub(super) fn get(&self, number: u64) -> &str {
        self.strings.get_index((number as usize).wrapping_sub(1)).map_or("", String::as_str)
    }
}

fn digits(value: &Bits, format: IntegerFormat) -> String {
    let negative = format.signed && format.radix == Radix::Decimal && value.is_negative();
    let magnitude = if negative { value.negate() } else { value.clone() };
    let digits = magnitude.to_biguint().to_str_radix(format.radix as u32);
    let digits = if format.upper_case { digits.to_uppercase() } else { digits };
    if negative { format!("-{digits}") } else { digits }
}

pub(super) fn format_integer(value: &Bits, format: IntegerFormat) -> String {
    let least = format.width.map(|width| width as usize).unwrap_or_else(|| {
        let mut widest = Bits::ones(value.width());
        if format.signed && format.radix == Radix::Decimal {
            widest = Bits::zero(value.width());
            widest.set_bit(value.width().saturating_sub(1), true);
        }
        digits(&widest, format).len()
    });
    let digits = digits(value, format);
    let count = least.min(MAX_TEXT_BYTES).saturating_sub(digits.len());
    let padding: String = std::iter::repeat_n(format.padding, count).collect();
    if format.left_aligned { digits + &padding } else { padding + &digits }
}

/// The characters of a string literal that was stored as an integer.
pub(super) fn from_bytes(value: &Bits) -> String {
    let mut bytes = value.to_biguint().to_bytes_be();
    bytes.retain(|&byte| byte != 0);
    String::from_utf8_lossy(&bytes).into_owned()
}
