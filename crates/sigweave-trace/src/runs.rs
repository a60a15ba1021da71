//! Sets of bits, kept as runs so that a whole memory costs no more than one bit.

use std::ops::Range;

/// Ascending runs, none of which is empty or touches the next.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
pub struct Runs(Vec<Range<u32>>);

impl FromIterator<Range<u32>> for Runs {
    fn from_iter<I: IntoIterator<Item = Range<u32>>>(runs: I) -> Runs {
        let mut runs: Vec<Range<u32>> = runs.into_iter().filter(|run| !run.is_empty()).collect();
        runs.sort_by_key(|run| run.start);
        runs.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            if touches {
                kept.end = kept.end.max(next.end);
            }
            touches
        });
        Runs(runs)
    }
}

impl From<Range<u32>> for Runs {
    fn from(run: Range<u32>) -> Runs {
        Runs::from_iter([run])
    }
}

impl std::ops::Deref for Runs {
    type Target = [Range<u32>];

    fn deref(&self) -> &[Range<u32>] {
        &self.0
    }
}

impl Runs {
    pub fn union(&self, other: &Runs) -> Runs {
        self.iter().chain(other.iter()).cloned().collect()
    }

    pub fn intersection(&self, other: &Runs) -> Runs {
        self.without(&self.without(other))
    }

    pub fn without(&self, other: &Runs) -> Runs {
        let mut left = Vec::new();
        for run in self.iter() {
            let mut next = run.start;
            let first = other.partition_point(|cut| cut.end <= run.start);
            for cut in other[first..].iter().take_while(|cut| cut.start < run.end) {
                left.extend((next < cut.start).then_some(next..cut.start));
                next = cut.end;
            }
            left.extend((next < run.end).then_some(next..run.end));
        }
        Runs(left)
    }

    /// The same bits, renumbered so that bit `from` becomes bit `to`. None may be below `from`.
    pub fn moved(&self, from: u32, to: u32) -> Runs {
        Runs(self.iter().map(|run| run.start - from + to..run.end - from + to).collect())
    }
}
