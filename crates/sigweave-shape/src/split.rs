//! `--split-ports`: one port for each element and field of an aggregate port.

use sigweave_ir::{Design, Diagnostic, Type, code};

use crate::reshape::{Shape, reshape};
use crate::succeed_unless;

/// Elements and fields in one port, at all levels together.
const MOST_PARTS: u64 = 1 << 16;

/// Splits the array and struct ports of modules down to their leaves, such as `arriving_2_payload`,
/// on both sides of each instance. Unions and references stay whole, as do the ports of external
/// modules and of modules whose ports are still parametric.
pub fn split_ports(design: &mut Design) -> Result<(), Vec<Diagnostic>> {
    let mut faults = Vec::new();
    for unit in design.units.values().filter(|unit| !Shape::Split.spares(unit)) {
        for port in unit.ports.iter().filter(|port| part_count(port.ty) > MOST_PARTS) {
            let message = format!(
                "the port `{}` would split into more than the limit of {MOST_PARTS} parts",
                port.name
            );
            faults.push(Diagnostic::error(code::LIMIT, port.loc, message).in_module(unit.name));
        }
    }
    succeed_unless(faults)?;
    reshape(design, Shape::Split);
    Ok(())
}

fn part_count(ty: Type) -> u64 {
    let with_itself = |part: Type| part_count(part).saturating_add(1);
    match ty.as_array() {
        _ if Shape::Split.part_count(ty).is_none() => 0,
        Some((element, length)) => with_itself(element).saturating_mul(length.into()),
        None => ty.fields().iter().map(|field| with_itself(field.ty)).fold(0, u64::saturating_add),
    }
}
