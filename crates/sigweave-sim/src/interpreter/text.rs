//! The strings of a simulation.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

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
