//! Baselines: the findings that a team knows of, so that only new ones fail.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use sigweave_trace::Runs;

use super::Findings;
use super::formats::BitRange;
use crate::Error;

/// The newest format that this release reads, and the one that it writes.
const VERSION: u32 = 1;

/// Findings by rule, module, signal and bits. It has no lines, so it holds when code moves.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Baseline {
    version: u32,
    findings: Vec<Entry>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize, Deserialize)]
struct Entry {
    module: Option<String>,
    signal: Option<String>,
    rule: String,
    bits: Vec<BitRange>,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

impl Baseline {
    /// Reads what [`Baseline::to_json`] wrote. Messages call it `name`.
    pub fn parse(name: &str, text: &str) -> Result<Baseline, Error> {
        let text = text.trim_start_matches('\u{feff}');
        let malformed = |cause| Error::unusable(format!("`{name}` is not a baseline: {cause}"));
        match serde_json::from_str::<Versioned>(text).map_err(malformed)?.version {
            VERSION => serde_json::from_str(text).map_err(malformed),
            other => Err(Error::unusable(format!(
                "`{name}` has version {other} of the format, and this release reads only version {VERSION}"
            ))),
        }
    }

    /// The text of a baseline file. It is sorted, so that it changes only where the findings do.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a baseline has only strings for keys") + "\n"
    }
}

impl Findings {
    /// A baseline that holds all of these findings.
    pub fn to_baseline(&self) -> Baseline {
        let entries = self.list.iter().map(|finding| Entry {
            module: finding.module.map(str::to_owned),
            signal: finding.signal.map(str::to_owned),
            rule: finding.rule.to_owned(),
            bits: finding.bits.iter().map(BitRange::from).collect(),
        });
        let mut findings: Vec<Entry> = entries.collect();
        findings.sort();
        Baseline { version: VERSION, findings }
    }

    /// Leaves out the findings that `baseline` holds. Each of its entries stands for one finding, on
    /// the same bits or fewer.
    pub fn without(mut self, baseline: &Baseline) -> Findings {
        let mut entries: FxHashMap<_, Vec<Runs>> = FxHashMap::default();
        for Entry { module, signal, rule, bits } in &baseline.findings {
            let subject = (rule.as_str(), module.as_deref(), signal.as_deref());
            entries
                .entry(subject)
                .or_default()
                .push(bits.iter().map(|bits| bits.to_range()).collect());
        }
        let known: Vec<bool> = (self.list.iter())
            .map(|finding| {
                let bits: Runs = finding.bits.iter().cloned().collect();
                entries.get_mut(&finding.subject()).is_some_and(|entries| {
                    let exact = entries.iter().position(|entry| *entry == bits);
                    let covering = exact.or_else(|| {
                        entries.iter().position(|entry| bits.without(entry).is_empty())
                    });
                    covering.map(|at| entries.swap_remove(at)).is_some()
                })
            })
            .collect();
        self.known += known.iter().filter(|&&known| known).count();
        self.list = self
            .list
            .into_iter()
            .zip(known)
            .filter(|(_, known)| !known)
            .map(|(finding, _)| finding)
            .collect();
        self
    }
}
