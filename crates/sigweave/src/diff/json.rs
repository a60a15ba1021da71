//! A diff as JSON.

use std::io::{self, Write};

use serde_json::{Value, json};
use sigweave_equiv::{Change, Open, Shape, Verdict};
use sigweave_sim::table_value;

use super::{Diff, change_name, kind_name};

pub(super) fn write(diff: &Diff, vectors: Option<&str>, out: &mut impl Write) -> io::Result<()> {
    let mut report = match &diff.verdict {
        Verdict::Equivalent => json!({"verdict": "equivalent"}),
        Verdict::DifferentPorts => json!({"verdict": "different", "difference": null}),
        Verdict::Different(found) => json!({
            "verdict": "different",
            "difference": {
                "output": found.output,
                "step": found.steps.len(),
                "old": table_value(&found.old).to_string(),
                "new": table_value(&found.new).to_string(),
                "vectors": vectors,
            },
        }),
        Verdict::NotProven(doubt) => json!({
            "verdict": "not proven",
            "open": Vec::from_iter(doubt.open.iter().map(open)),
            "searched": {"steps": doubt.steps, "cycles": doubt.cycles},
            "notes": doubt.notes,
        }),
    };
    report["changes"] = diff.changes.iter().map(change).collect();
    serde_json::to_writer_pretty(&mut *out, &report)?;
    writeln!(out)
}

fn open(open: &Open) -> Value {
    json!({"kind": kind_name(open.kind), "name": open.name})
}

fn change(change: &Change) -> Value {
    json!({
        "change": change_name(change),
        "kind": kind_name(change.kind),
        "module": change.module,
        "name": change.name,
        "old": change.old.map(shape),
        "new": change.new.map(shape),
    })
}

fn shape(shape: Shape) -> Value {
    match shape {
        Shape::Bits(bits) => json!({"bits": bits}),
        Shape::Memory { words, word_bits } => json!({"words": words, "word_bits": word_bits}),
        Shape::Domain { rising_bits, falling_bits, write_ports } => {
            json!({"rising_bits": rising_bits, "falling_bits": falling_bits, "write_ports": write_ports})
        }
        Shape::Of(module) => json!({"module": module}),
    }
}
