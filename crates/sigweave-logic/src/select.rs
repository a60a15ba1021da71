//! Multiplexers, and reads of arrays and memories.

use crate::{Graph, Net, Operator};

impl Graph {
    pub fn mux(&mut self, mut select: Net, mut yes: Net, mut no: Net) -> Net {
        debug_assert_eq!((self.width(select), self.width(yes)), (1, self.width(no)));
        // A loop, not recursion: each round takes one multiplexer off an arm, and chains are long.
        loop {
            if let Some(inverse) = self.inverted(select) {
                (select, yes, no) = (inverse, no, yes);
            }
            match select {
                Net::TRUE => return yes,
                _ if select == Net::FALSE || yes == no => return no,
                _ => {}
            }
            match self.merge_with_arm(select, yes, no) {
                Some(merged) => [select, yes, no] = merged,
                None => break,
            }
        }
        self.simplify_one_bit_mux(select, yes, no)
            .unwrap_or_else(|| self.intern(Operator::Mux, self.width(yes), &[select, yes, no]))
    }

    /// One multiplexer for two, where an arm has the same select or repeats the other arm.
    fn merge_with_arm(&mut self, select: Net, yes: Net, no: Net) -> Option<[Net; 3]> {
        if let (Operator::Mux, &[inner, a, b]) = self.view(yes) {
            if inner == select {
                return Some([select, a, no]);
            } else if b == no {
                return Some([self.and(select, inner), a, no]);
            } else if a == no {
                return Some([self.and_not(select, inner), b, no]);
            }
        }
        if let (Operator::Mux, &[inner, a, b]) = self.view(no) {
            if inner == select {
                return Some([select, yes, b]);
            } else if a == yes {
                return Some([self.or(select, inner), yes, b]);
            } else if b == yes {
                return Some([self.and_not(inner, select), a, yes]);
            }
        }
        None
    }

    fn simplify_one_bit_mux(&mut self, select: Net, yes: Net, no: Net) -> Option<Net> {
        let known = |arm: Net, when: bool| match arm {
            _ if arm == select => when.into(),
            _ if self.are_inverse(arm, select) => (!when).into(),
            _ => arm,
        };
        Some(match (known(yes, true), known(no, false)) {
            (yes, Net::FALSE) => self.and(select, yes),
            (Net::TRUE, no) => self.or(select, no),
            (Net::FALSE, no) => self.and_not(no, select),
            (yes, Net::TRUE) => {
                let unselected = self.not(select);
                self.or(unselected, yes)
            }
            _ => return None,
        })
    }

    /// The value of the `[select, value]` arm whose select is 1, or `default`. The caller knows that
    /// no two selects are 1 at once.
    pub fn one_hot(&mut self, default: Net, arms: &[[Net; 2]]) -> Net {
        let mut operands = vec![default];
        for &[select, value] in arms {
            match select {
                Net::TRUE => return value,
                _ if select == Net::FALSE || value == default => {}
                _ => operands.extend([select, value]),
            }
        }
        match operands[1..] {
            [] => default,
            [select, value] => self.mux(select, value, default),
            _ => self.intern(Operator::OneHot, self.width(default), &operands),
        }
    }

    /// Element `index` of `array`, whose elements are `width` bits. Bits past its end are zero.
    pub fn index(&mut self, array: Net, index: Net, width: u32) -> Net {
        if width == 0 || self.is_zero(array) {
            return self.zero(width);
        }
        if let Some(at) = self.as_constant(index) {
            let low = at.to_index().saturating_mul(width.into()).min(self.width(array).into());
            return self.slice(array, low as u32, width);
        }
        let index = self.trim(index);
        let array = self.resize(array, self.width(array).next_multiple_of(width), false);
        self.intern(Operator::Index, width, &[array, index])
    }

    /// A read port of the memory leaf `memory`, whose words are `width` bits.
    pub fn read(&mut self, memory: Net, address: Net, width: u32) -> Net {
        self.intern(Operator::Read, width, &[memory, address])
    }
}
