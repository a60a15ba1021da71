//! Names bits the way a designer would: by field, element and range.

use std::ops::Range;

use sigweave_ir::Type;

use crate::{Step, parts};

/// More parts than this are not listed.
const MOST_LISTED: usize = 4;

/// Such as `` `bus[7:4]` and `entries[2].tag` ``. Indices count from the low end, as LLHD's do.
pub fn describe(signal: &str, ty: Type, bits: &[Range<u32>]) -> String {
    let mut names = Vec::new();
    for run in bits {
        if names.len() <= MOST_LISTED {
            name_parts(signal, ty, run.clone(), &mut names);
        }
    }
    if names.len() > MOST_LISTED {
        return format!("{} and more", names[..MOST_LISTED].join(", "));
    }
    match names.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        Some((only, [])) => only.clone(),
        None => format!("`{signal}`"),
    }
}

fn name_parts(path: &str, ty: Type, bits: Range<u32>, names: &mut Vec<String>) {
    let parts = if bits.len() as u32 >= ty.width() { Vec::new() } else { parts(ty, bits) };
    if parts.is_empty() {
        names.push(format!("`{path}`"));
    }
    for part in parts {
        let count = part.ty.as_array().map_or(part.ty.width(), |(_, length)| length);
        let path = match part.step {
            Step::Field(field) => format!("{path}.{}", ty.fields()[field as usize].name),
            Step::Bits | Step::Elements if count > 1 => {
                format!("{path}[{}:{}]", part.index + count - 1, part.index)
            }
            _ => format!("{path}[{}]", part.index),
        };
        name_parts(
            &path,
            part.ty,
            part.bits.start - part.offset..part.bits.end - part.offset,
            names,
        );
    }
}
