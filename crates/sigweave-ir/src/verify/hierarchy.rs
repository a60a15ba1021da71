//! Finds modules that contain themselves.

use rayon::prelude::*;

use crate::{Body, Design, Diagnostic, Loc, OpKind, UnitKind, code};

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Unseen,
    Open,
    Done,
}

/// The modules that a unit instantiates, by index, and where it does.
fn children(design: &Design, index: usize) -> Vec<(usize, Loc)> {
    let unit = &design.units[index];
    let body: &Body = &unit.body;
    let ops = body
        .entry()
        .filter(|_| unit.kind == UnitKind::Module)
        .into_iter()
        .flat_map(|block| &body[block].ops);
    let child = |&op| match &body.ops[op].kind {
        OpKind::Instance(instance) => {
            Some((design.units.get_index_of(&instance.module)?, body[op].loc))
        }
        _ => None,
    };
    ops.filter_map(child).collect()
}

/// One fault for each instance that closes a cycle.
pub(super) fn cycles(design: &Design) -> Vec<Diagnostic> {
    let children: Vec<_> =
        (0..design.units.len()).into_par_iter().map(|index| children(design, index)).collect();
    let mut visits = vec![Visit::Unseen; children.len()];
    let mut faults = Vec::new();
    for root in 0..children.len() {
        let mut path =
            Vec::from_iter((visits[root] == Visit::Unseen).then(|| (root, children[root].iter())));
        while let Some((parent, rest)) = path.last_mut() {
            visits[*parent] = Visit::Open;
            match rest.next() {
                Some(&(child, _)) if visits[child] == Visit::Unseen => {
                    path.push((child, children[child].iter()))
                }
                Some(&(child, loc)) if visits[child] == Visit::Open => {
                    let message = format!(
                        "`@{}` contains itself through this instance",
                        design.units[child].name
                    );
                    faults.push(
                        Diagnostic::error(code::INVALID, loc, message)
                            .in_module(design.units[*parent].name),
                    );
                }
                Some(_) => {}
                None => {
                    visits[*parent] = Visit::Done;
                    path.pop();
                }
            }
        }
    }
    faults
}
