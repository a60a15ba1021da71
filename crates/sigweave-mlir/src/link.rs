//! Joins the units of several files into one table.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use sigweave_ir::{Diagnostic, Name, Unit, UnitKind, code};

use crate::read::{Claim, Contents, Reference};

type Units = IndexMap<Name, Unit, FxBuildHasher>;

pub(crate) fn link(files: Vec<Contents>) -> Result<Units, Vec<Diagnostic>> {
    let mut errors: Vec<_> = files.iter().flat_map(|file| file.errors.iter().cloned()).collect();
    if !errors.is_empty() {
        return Err(errors);
    }
    let mut units = Units::default();
    let mut references = Vec::new();
    for file in files {
        references.extend(file.references);
        for unit in file.units {
            let (name, loc) = (unit.name, unit.loc);
            if units.insert(name, unit).is_some() {
                errors.push(Diagnostic::error(
                    code::INVALID,
                    loc,
                    format!("`@{name}` is defined twice"),
                ));
            }
        }
    }
    errors.extend(references.iter().filter_map(|reference| check(reference, &units)));
    if errors.is_empty() { Ok(units) } else { Err(errors) }
}

/// Holds what the text said about a unit to be true. The verifier checks everything else.
fn check(reference: &Reference, units: &Units) -> Option<Diagnostic> {
    let unit = units.get(&reference.unit)?;
    let name = unit.name;
    let message = match (&reference.claim, unit.kind) {
        (Claim::Function, UnitKind::Coroutine) => {
            format!("`@{name}` is a coroutine, not a function")
        }
        (Claim::Coroutine, UnitKind::Function) => {
            format!("`@{name}` is a function, not a coroutine")
        }
        (Claim::Ports(names), UnitKind::Module) if names.len() == unit.ports.len() => {
            let mut pairs = unit.inputs().chain(unit.outputs()).zip(names);
            let (port, given) = pairs.find(|(port, given)| port.name.as_str() != **given)?;
            format!("the instance has a port `{given}` where `@{name}` has `{}`", port.name)
        }
        _ => return None,
    };
    let error = Diagnostic::error(code::INVALID, reference.loc, message);
    Some(error.with_related(unit.loc, "defined here"))
}
