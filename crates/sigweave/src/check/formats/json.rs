//! Findings as JSON.

use std::io::{self, Write};

use serde::Serialize;

use super::{BitRange, severity_name, write_json};
use crate::{Finding, Place};

#[derive(Serialize)]
struct Report<'a> {
    findings: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    rule: &'a str,
    severity: &'a str,
    message: &'a str,
    module: Option<&'a str>,
    signal: Option<&'a str>,
    bits: Vec<BitRange>,
    #[serde(flatten)]
    position: Position<'a>,
    related: Vec<Related<'a>>,
    help: Option<&'a str>,
    fingerprint: &'a str,
}

#[derive(Serialize)]
struct Related<'a> {
    message: &'a str,
    #[serde(flatten)]
    position: Position<'a>,
}

#[derive(Serialize)]
struct Position<'a> {
    file: Option<&'a str>,
    line: Option<u32>,
    column: Option<u32>,
}

fn position(place: Option<&Place>) -> Position<'_> {
    Position {
        file: place.map(|place| place.file),
        line: place.map(|place| place.line),
        column: place.map(|place| place.column),
    }
}

pub(super) fn write(findings: &[Finding], out: &mut impl Write) -> io::Result<()> {
    let entries = findings.iter().map(|finding| Entry {
        rule: finding.rule,
        severity: severity_name(finding.severity),
        message: &finding.message,
        module: finding.module,
        signal: finding.signal,
        bits: finding.bits.iter().map(BitRange::from).collect(),
        position: position(finding.place.as_ref()),
        related: finding
            .related
            .iter()
            .map(|related| Related {
                message: &related.message,
                position: position(Some(&related.place)),
            })
            .collect(),
        help: finding.help.as_deref(),
        fingerprint: &finding.fingerprint,
    });
    write_json(&Report { findings: entries.collect() }, out)
}
