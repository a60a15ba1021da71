//! `sigweave.toml`: severities, waivers, and what is known about clocks.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use sigweave_ir::{Diagnostic, Loc, Severity, Sources, code};
use toml::Spanned;
use wildmatch::WildMatch;

use super::Rule;
use crate::error::nearest;
use crate::{Diagnostics, Error};

/// The newest format that this release reads. A file that names none is of the first.
const VERSION: u32 = 1;
/// The finding on a waiver that matches nothing. It takes a level like any rule.
pub(super) const UNUSED_WAIVER: &str = "unused-waiver";

/// What becomes of a rule's findings.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// They are not reported.
    Allow,
    Note,
    Warning,
    /// They make the check fail.
    Error,
}

/// How findings are judged. The default has each rule at its own severity, and no waivers.
#[derive(Clone, Debug, Default)]
pub struct Config {
    levels: BTreeMap<&'static str, Level>,
    denies_warnings: bool,
    waivers: Vec<Waiver>,
    related_clocks: Vec<Vec<String>>,
    synchronisers: Vec<WildMatch>,
    /// The file's own text.
    sources: Arc<Sources>,
}

#[derive(Clone, Debug)]
struct Waiver {
    rule: &'static str,
    module: WildMatch,
    signal: WildMatch,
    loc: Loc,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct File {
    /// Checked before the rest is read.
    #[serde(rename = "version")]
    _version: Option<u32>,
    #[serde(default)]
    rules: BTreeMap<Spanned<String>, Level>,
    #[serde(default)]
    waivers: Vec<WaiverEntry>,
    #[serde(default)]
    related_clocks: Vec<Vec<String>>,
    #[serde(default)]
    synchronisers: Vec<String>,
}

#[derive(Deserialize)]
struct Versioned {
    version: Option<Spanned<u32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WaiverEntry {
    rule: Spanned<String>,
    module: Option<String>,
    signal: Option<String>,
    reason: Spanned<String>,
}

pub(super) fn rule_names() -> impl Iterator<Item = &'static str> {
    Rule::ALL.iter().map(|rule| rule.name).chain([UNUSED_WAIVER])
}

fn suggesting<'a>(
    error: Diagnostic,
    wrong: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    Diagnostic { help: nearest(wrong, known), ..error }
}

impl Config {
    /// Reads the text of a `sigweave.toml`. Messages call it `name`.
    pub fn parse(name: &str, text: &str) -> Result<Config, Error> {
        let mut sources = Sources::default();
        sources
            .add(name, text.to_owned())
            .ok_or_else(|| Error::unusable(format!("`{name}` is too large")))?;
        let mut config = Config { sources: Arc::new(sources), ..Config::default() };
        let errors = config.read(text).err().unwrap_or_default();
        config.reporter().refuse_any(errors).map(|()| config)
    }

    fn reporter(&self) -> Diagnostics {
        Diagnostics { list: Vec::new(), sources: self.sources.clone(), search: Default::default() }
    }

    fn read(&mut self, text: &str) -> Result<(), Vec<Diagnostic>> {
        let sources = self.sources.clone();
        let at = |offset: usize| sources.files()[0].loc(offset);
        let invalid =
            |offset: usize, message: String| Diagnostic::error(code::INVALID, at(offset), message);
        // serde's message quotes the unknown word, and then each that it knows.
        let malformed = |error: toml::de::Error| {
            let mut quoted = error
                .message()
                .split('`')
                .skip(1)
                .step_by(2)
                .filter(|_| error.message().starts_with("unknown"));
            let located =
                invalid(error.span().map_or(0, |span| span.start), error.message().to_owned());
            vec![suggesting(located, quoted.next().unwrap_or(""), quoted)]
        };
        if let Some(version) = toml::from_str::<Versioned>(text).map_err(malformed)?.version
            && !(1..=VERSION).contains(version.get_ref())
        {
            return Err(vec![invalid(
                version.span().start,
                format!("this release reads only version {VERSION} of the format"),
            )]);
        }
        let file: File = toml::from_str(text).map_err(malformed)?;
        let mut errors = Vec::new();
        let mut rule = |name: &Spanned<String>| {
            let known = rule_names().find(|known| known == name.get_ref());
            let unknown = || {
                suggesting(
                    invalid(name.span().start, format!("there is no rule `{}`", name.get_ref())),
                    name.get_ref(),
                    rule_names(),
                )
            };
            errors.extend(known.is_none().then(unknown));
            known
        };
        self.levels =
            file.rules.iter().filter_map(|(name, &level)| Some((rule(name)?, level))).collect();
        let pattern = |pattern: &Option<String>| WildMatch::new(pattern.as_deref().unwrap_or("*"));
        let waivers = file.waivers.iter().filter_map(|entry| {
            Some(Waiver {
                rule: rule(&entry.rule)?,
                module: pattern(&entry.module),
                signal: pattern(&entry.signal),
                loc: at(entry.rule.span().start),
            })
        });
        self.waivers = waivers.collect();
        let unexplained =
            file.waivers.iter().filter(|entry| entry.reason.get_ref().trim().is_empty());
        errors.extend(
            unexplained.map(|entry| {
                invalid(entry.reason.span().start, "a waiver needs a reason".to_owned())
            }),
        );
        self.related_clocks = file.related_clocks;
        self.synchronisers = file.synchronisers.iter().map(|glob| WildMatch::new(glob)).collect();
        if errors.is_empty() { Ok(()) } else { Err(errors) }
    }

    /// Sets the level of the rule `name`.
    pub fn set_level(&mut self, name: &str, level: Level) -> Result<(), Error> {
        let rule = rule_names()
            .find(|&known| known == name)
            .ok_or_else(|| Error::unknown_name("rule", name, rule_names()))?;
        self.levels.insert(rule, level);
        Ok(())
    }

    /// Makes an error of every finding that would be a warning.
    pub fn deny_warnings(&mut self) {
        self.denies_warnings = true;
    }

    pub(super) fn related_clocks(&self) -> &[Vec<String>] {
        &self.related_clocks
    }

    pub(super) fn is_synchroniser(&self, module: &str) -> bool {
        self.synchronisers.iter().any(|pattern| pattern.matches(module))
    }

    /// The severity of the findings of `rule`, or `None` if it is allowed.
    pub(super) fn severity(&self, rule: &str, default: Severity) -> Option<Severity> {
        let severity = match self.levels.get(rule) {
            None => default,
            Some(Level::Allow) => return None,
            Some(Level::Note) => Severity::Note,
            Some(Level::Warning) => Severity::Warning,
            Some(Level::Error) => Severity::Error,
        };
        Some(if self.denies_warnings && severity == Severity::Warning {
            Severity::Error
        } else {
            severity
        })
    }

    /// The findings that are not waived, how many are, and a finding on each waiver that matched none.
    pub(super) fn apply(&self, found: Vec<Diagnostic>) -> (Vec<Diagnostic>, usize, Diagnostics) {
        let (total, mut used) = (found.len(), vec![false; self.waivers.len()]);
        let kept: Vec<Diagnostic> = (found.into_iter())
            .filter(|finding| {
                let matching = self
                    .waivers
                    .iter()
                    .zip(&mut used)
                    .filter(|(waiver, _)| waiver.matches(finding));
                matching.map(|(_, used)| *used = true).count() == 0
            })
            .filter_map(|finding| {
                Some(Diagnostic {
                    severity: self.severity(finding.code, finding.severity)?,
                    ..finding
                })
            })
            .collect();
        // A rule that is allowed does not run, so nothing is known about its waivers.
        let stale =
            self.waivers.iter().zip(used).filter(|(waiver, used)| {
                !used && self.levels.get(waiver.rule) != Some(&Level::Allow)
            });
        let stale = stale.filter_map(|(Waiver { rule, module, signal, loc }, _)| {
            let message = format!("no `{rule}` finding matches this waiver for the module `{module}` and the signal `{signal}`");
            Some(Diagnostic { severity: self.severity(UNUSED_WAIVER, Severity::Warning)?, ..Diagnostic::error(UNUSED_WAIVER, *loc, message) })
        });
        let waived = total - kept.len();
        (kept, waived, self.reporter().with(stale.collect()))
    }
}

impl Waiver {
    fn matches(&self, finding: &Diagnostic) -> bool {
        let [module, signal] =
            [finding.module, finding.signal].map(|name| name.map_or("", |name| name.as_str()));
        self.rule == finding.code && self.module.matches(module) && self.signal.matches(signal)
    }
}
