//! Findings as SARIF 2.1.0.

use std::io::{self, Write};
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{severity_name, write_json};
use crate::{Finding, Place, Rule};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub(super) fn write(findings: &[Finding], out: &mut impl Write) -> io::Result<()> {
    let driver = json!({
        "name": "sigweave",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": Rule::ALL.iter().map(|&rule| descriptor(rule)).collect::<Vec<_>>(),
    });
    let results: Vec<Value> = findings.iter().map(result).collect();
    let run = json!({ "tool": { "driver": driver }, "columnKind": "unicodeCodePoints", "results": results });
    write_json(&json!({ "$schema": SCHEMA, "version": "2.1.0", "runs": [run] }), out)
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.name,
        "shortDescription": { "text": rule.summary },
        "help": { "text": rule.explanation, "markdown": rule.explanation },
        "defaultConfiguration": { "level": severity_name(rule.severity) },
    })
}

fn result(finding: &Finding) -> Value {
    let locations = finding.place.iter().map(|place| {
        let logical: Vec<Value> =
            finding.module.iter().map(|name| json!({ "name": name, "kind": "module" })).collect();
        json!({ "physicalLocation": physical(place), "logicalLocations": logical })
    });
    let related = finding.related.iter().zip(0..).map(|(related, id)| {
        json!({ "id": id, "physicalLocation": physical(&related.place), "message": message(&related.message) })
    });
    json!({
        "ruleId": finding.rule,
        "level": severity_name(finding.severity),
        "message": message(&finding.message),
        "locations": locations.collect::<Vec<_>>(),
        "relatedLocations": related.collect::<Vec<_>>(),
        "partialFingerprints": { "sigweave/v1": finding.fingerprint },
    })
}

/// In a message, braces are placeholders and `[text](target)` is a link.
fn message(text: &str) -> Value {
    json!({ "text": text.replace('{', "{{").replace('}', "}}").replace("](", "\\](") })
}

fn physical(place: &Place) -> Value {
    let path = place.file.replace('\\', "/");
    let scheme = if Path::new(&path).has_root() { "file://" } else { "" };
    let mut region = json!({ "startLine": place.line, "startColumn": place.column });
    if (place.end_line, place.end_column) > (place.line, place.column) {
        region["endLine"] = place.end_line.into();
        region["endColumn"] = place.end_column.max(1).into();
    }
    json!({ "artifactLocation": { "uri": format!("{scheme}{}", utf8_percent_encode(&path, ESCAPED_IN_PATHS)) }, "region": region })
}
