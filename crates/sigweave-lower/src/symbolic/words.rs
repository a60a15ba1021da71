//! Arrays seen as memories: a slice as an address and a place in one word.

use sigweave_ir::{BinaryOp, Type, index_width};
use sigweave_logic::{Graph, Net};
use sigweave_trace::Slice;

/// The width of the smallest elements, at any depth of the array `ty`, that have `at_least` bits.
pub(crate) fn word_width(ty: Type, at_least: u32) -> Option<u32> {
    let element = |ty: &Type| ty.as_array().map(|(element, _)| element);
    let widths = std::iter::successors(element(&ty), element).map(Type::width);
    widths.take_while(|&width| width >= at_least.max(1)).last()
}

/// A slice that lies in one word of an array.
pub(crate) struct WordAccess {
    /// Counts words from the array's low end.
    pub(crate) address: Net,
    /// Whether each index is inside its dimension. If not, the address means nothing.
    pub(crate) in_range: Net,
    /// Whether the address is past the last word whenever it is not in range.
    pub(crate) guards_itself: bool,
    pub(crate) within: Slice<Net>,
}

impl WordAccess {
    /// Splits a slice of an array of `words` words of `width` bits, if it lies in one of them.
    pub(crate) fn new(
        graph: &mut Graph,
        slice: &Slice<Net>,
        words: u32,
        width: u32,
    ) -> Option<WordAccess> {
        let addressing = slice.levels.iter().take_while(|level| {
            let whole_words = level.stride % width == 0 && level.offset % width == 0;
            whole_words && level.width == level.stride && level.span % level.stride == 0
        });
        let (levels, inner) = slice.levels.split_at(addressing.count());
        let mut within = Slice { levels: inner.into(), ..*slice };
        let reach = within.reach();
        if reach.start % width + reach.len() as u32 > width {
            return None;
        }
        let offset =
            within.levels.first_mut().map_or(&mut within.offset, |level| &mut level.offset);
        let first_word = (*offset + levels.iter().map(|level| level.offset).sum::<u32>()) / width;
        *offset %= width;

        let mut in_range = Net::TRUE;
        for level in levels {
            let inside = graph.is_below(level.index, (level.span / level.stride).into());
            in_range = graph.and(in_range, inside);
        }
        if let [only] = levels
            && (only.stride, only.span) == (width, words * width)
        {
            return Some(WordAccess { address: only.index, in_range, guards_itself: true, within });
        }
        let address_width = index_width(words).max(1);
        let mut address = graph.number(address_width, first_word.into());
        for level in levels {
            let index = graph.resize(level.index, address_width, false);
            let stride = graph.number(address_width, (level.stride / width).into());
            let distance = graph.binary(BinaryOp::Mul, index, stride);
            address = graph.binary(BinaryOp::Add, address, distance);
        }
        Some(WordAccess { address, in_range, guards_itself: false, within })
    }

    /// Whether both are in range, and at one address.
    pub(crate) fn meets(&self, graph: &mut Graph, other: &WordAccess) -> Net {
        let width = graph.width(self.address).max(graph.width(other.address));
        let [a, b] = [self.address, other.address].map(|net| graph.resize(net, width, false));
        let (same, in_range) = (graph.equal(a, b), graph.and(self.in_range, other.in_range));
        graph.and(same, in_range)
    }
}
