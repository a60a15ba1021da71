//! A short way to write runs of new operations.

use crate::{Bits, Body, Loc, Op, OpId, OpKind, Type, Value, index_width};

/// Adds operations to a body, all at one place in the input, and lists them in order.
pub struct Builder<'a> {
    pub body: &'a mut Body,
    /// The operations so far, which are in no block yet.
    pub ops: Vec<OpId>,
    pub loc: Loc,
}

impl<'a> Builder<'a> {
    pub fn new(body: &'a mut Body, loc: Loc) -> Builder<'a> {
        Builder { body, ops: Vec::new(), loc }
    }

    /// Adds an operation that has its results already, or has none.
    pub fn push(&mut self, op: Op) -> OpId {
        let id = self.body.add_op(op, []);
        self.ops.push(id);
        id
    }

    /// Adds an operation with one new result.
    pub fn value(
        &mut self,
        kind: OpKind,
        operands: impl IntoIterator<Item = Value>,
        ty: Type,
    ) -> Value {
        self.body.emit(&mut self.ops, Op::new(kind, operands, self.loc), ty)
    }

    /// Adds an operation that takes over as the definition of `result`, so that its uses stay.
    pub fn define(
        &mut self,
        result: Value,
        kind: OpKind,
        operands: impl IntoIterator<Item = Value>,
    ) -> OpId {
        let mut op = Op::new(kind, operands, self.loc);
        op.results.push(result);
        self.push(op)
    }

    pub fn constant(&mut self, bits: Bits, ty: Type) -> Value {
        self.value(OpKind::Constant(bits), [], ty)
    }

    /// The constant `at`, as wide as an index into `length` things must be.
    pub fn index(&mut self, at: u32, length: u32) -> Value {
        let width = index_width(length);
        self.constant(Bits::from_u64(width, at.into()), Type::int(width))
    }

    /// Puts the operations at the end of the entry block, ahead of its terminator.
    pub fn append_to_entry(self) {
        if let Some(entry) = self.body.entry() {
            let list = &mut self.body[entry].ops;
            let end = list.len().saturating_sub(1);
            list.splice(end..end, self.ops);
        }
    }
}
