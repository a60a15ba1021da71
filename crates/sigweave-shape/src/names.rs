//! Fresh names for ports and units.

use rustc_hash::{FxHashMap, FxHashSet};
use sigweave_ir::Name;

/// The names that are taken in one scope.
pub(crate) struct Names {
    taken: FxHashSet<Name>,
    /// The last number tried after each name, so that many clashes stay linear.
    clashes: FxHashMap<Name, u32>,
}

impl Names {
    pub(crate) fn new(taken: impl IntoIterator<Item = Name>) -> Names {
        Names { taken: taken.into_iter().collect(), clashes: FxHashMap::default() }
    }

    /// Takes `name`, and tells whether it was free.
    pub(crate) fn take(&mut self, name: Name) -> bool {
        self.taken.insert(name)
    }

    /// Takes `wanted`, with a number after it if it is not free.
    pub(crate) fn fresh(&mut self, wanted: &str) -> Name {
        let wanted = Name::from(wanted);
        let mut name = wanted;
        while !self.take(name) {
            let number = self.clashes.entry(wanted).or_default();
            *number += 1;
            name = format!("{wanted}_{number}").as_str().into();
        }
        name
    }
}
