//! What the rules look at, gathered at three points on the way to a netlist.

use rustc_hash::FxHashMap;
use sigweave_ir::{Diagnostic, Loc, Name};
use sigweave_lower::{Observation, Observed};
use sigweave_netlist::Netlist;
use sigweave_trace::Runs;

pub use crate::structure::{Drives, Reads};

/// What the user knows about the design's clocks.
#[derive(Clone, Copy)]
pub struct ClockHints<'a> {
    /// Groups of clocks that have a fixed relation, by the names of their roots.
    pub related: &'a [Vec<String>],
    /// Whether a module of this name is trusted to synchronise whatever enters it.
    pub is_synchroniser: &'a (dyn Fn(&str) -> bool + Sync),
}

pub struct Subject<'a> {
    /// From before processes are lowered.
    pub reads: Reads,
    /// From lowering them.
    pub observations: Vec<Observation>,
    /// From after references are lowered.
    pub drives: Drives,
    /// Not optimised.
    pub netlist: Netlist,
    /// All that `synth` would refuse the design for.
    pub errors: Vec<Diagnostic>,
    pub clocks: ClockHints<'a>,
}

/// A module, and a signal's name and place of declaration in it.
pub(crate) type SignalKey = (Name, Name, Loc);

impl Subject<'_> {
    /// The observations that `wanted` accepts, one for each signal: the first, with the bits of all.
    pub(crate) fn observed(&self, wanted: impl Fn(&Observed) -> bool) -> Vec<Observation> {
        let mut found: Vec<&Observation> =
            self.observations.iter().filter(|seen| wanted(&seen.kind)).collect();
        found.sort_by_key(|seen| (seen.declaration, seen.module, seen.signal));
        let merged = found.chunk_by(|a, b| key(a) == key(b)).map(|group| {
            let bits = group.iter().flat_map(|seen| seen.bits.iter().cloned()).collect();
            Observation { bits, ..group[0].clone() }
        });
        merged.collect()
    }

    pub(crate) fn observed_bits(&self, kind: &Observed) -> FxHashMap<SignalKey, Runs> {
        self.observed(|seen| seen == kind).into_iter().map(|seen| (key(&seen), seen.bits)).collect()
    }
}

fn key(seen: &Observation) -> SignalKey {
    (seen.module, seen.signal, seen.declaration)
}
