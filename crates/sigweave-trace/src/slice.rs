//! The bits of a root signal that a chain of projections selects.

use std::ops::Range;

use smallvec::SmallVec;

/// A selection at a run-time index of type `I`.
///
/// It looks at the `span` bits from `offset` in what the level before selected, and selects a window
/// of `width` bits that starts `index * stride` bits into them.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Level<I> {
    pub offset: u32,
    pub span: u32,
    pub index: I,
    pub stride: u32,
    pub width: u32,
}

/// A slice of a signal: its dynamic levels, outermost first, and then a constant selection from the
/// last one's window, or from the root if there is none.
///
/// Whatever overhangs is clipped at each step, so only the low `present` of the `width` bits exist.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Slice<I> {
    pub levels: SmallVec<[Level<I>; 1]>,
    pub offset: u32,
    pub width: u32,
    pub present: u32,
}

impl<I> Slice<I> {
    /// All of a signal of `width` bits.
    pub fn whole(width: u32) -> Slice<I> {
        Slice { levels: SmallVec::new(), offset: 0, width, present: width }
    }

    /// Narrows the slice to the `width` bits from `low` up.
    pub fn select(&mut self, low: u64, width: u32) {
        let skipped = low.min(self.present.into()) as u32;
        self.offset += skipped;
        self.present = width.min(self.present - skipped);
        self.width = width;
    }

    /// Narrows the slice to the `width` bits from `index * stride` up.
    pub fn select_at(&mut self, index: I, stride: u32, width: u32) {
        self.levels.push(Level { offset: self.offset, span: self.present, index, stride, width });
        self.present = width.min(self.present);
        self.offset = 0;
        self.width = width;
    }

    /// The bits of the root that are selected, unless that depends on an index.
    pub fn constant_bits(&self) -> Option<Range<u32>> {
        self.levels.is_empty().then(|| self.reach())
    }

    /// The bits of the root that some value of the indices may select.
    pub fn reach(&self) -> Range<u32> {
        match self.levels.first() {
            Some(level) => level.offset..level.offset + level.span,
            None => self.offset..self.offset + self.present,
        }
    }
}
