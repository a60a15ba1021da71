//! The values of expressions that are built from constants alone.

use rustc_hash::FxHashMap;

use crate::{Bits, Body, Value, fold};

/// Folds the expressions of one body, remembering each answer.
#[derive(Default)]
pub struct Constants {
    known: FxHashMap<Value, Option<Bits>>,
}

impl Constants {
    /// The bits of `value`, if pure operations compute it from constants.
    pub fn get<'a>(&'a mut self, body: &'a Body, value: Value) -> Option<&'a Bits> {
        let mut pending = vec![(value, false)];
        while let Some((current, operands_done)) = pending.pop() {
            if operands_done {
                self.known.insert(current, self.fold_definition(body, current));
            } else if body.constant(current).is_none() && !self.known.contains_key(&current) {
                // Unknown until its operands are done, which also ends a cycle.
                self.known.insert(current, None);
                pending.push((current, true));
                let operands = body.defining_op(current).into_iter().flat_map(|op| &op.operands);
                pending.extend(operands.map(|&operand| (operand, false)));
            }
        }
        self.lookup(body, value)
    }

    fn lookup<'a>(&'a self, body: &'a Body, value: Value) -> Option<&'a Bits> {
        body.constant(value).or_else(|| self.known.get(&value)?.as_ref())
    }

    fn fold_definition(&self, body: &Body, value: Value) -> Option<Bits> {
        let op = body.defining_op(value)?;
        let operands: Option<Vec<_>> = op.operands.iter().map(|&v| self.lookup(body, v)).collect();
        fold(body, op, op.results.iter().position(|&result| result == value)?, &operands?)
    }
}
