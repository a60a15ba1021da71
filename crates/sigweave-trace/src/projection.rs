//! What a single operation selects from a reference or a value.

use sigweave_ir::{Body, Op, OpKind, Type, Value};

/// How a part relates to the whole that it is taken from.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Step {
    /// A run of an integer's bits.
    Bits,
    /// A run of an array's elements.
    Elements,
    /// One element of an array.
    Element,
    /// The member of a struct or a union with this number.
    Field(u32),
}

/// Where a part starts.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Selector {
    /// At this bit.
    Offset(u32),
    /// At `index * stride` bits.
    Index { index: Value, stride: u32 },
}

/// One operation's selection of a part.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Projection {
    /// The reference or value that the part is taken from.
    pub whole: Value,
    pub step: Step,
    pub selector: Selector,
    /// The part's type, which is not a reference even where the operation gives one.
    pub ty: Type,
}

impl Projection {
    /// What `op` selects, if it is a projection of a reference.
    pub fn of_reference(body: &Body, op: &Op) -> Option<Projection> {
        let step = match op.kind {
            OpKind::SignalExtract => Step::Bits,
            OpKind::SignalArraySlice => Step::Elements,
            OpKind::SignalArrayGet => Step::Element,
            OpKind::SignalField { field } => Step::Field(field),
            _ => return None,
        };
        let whole = body.ty(op.operands[0]).referent()?;
        Projection::new(op, step, whole, body.ty(op.results[0]).referent()?)
    }

    /// What `op` selects, if it is a projection of a plain value.
    pub fn of_value(body: &Body, op: &Op) -> Option<Projection> {
        let step = match op.kind {
            OpKind::Extract { .. } => Step::Bits,
            OpKind::ArraySlice => Step::Elements,
            OpKind::ArrayGet => Step::Element,
            OpKind::FieldGet { field } => Step::Field(field),
            _ => return None,
        };
        Projection::new(op, step, body.ty(op.operands[0]), body.ty(op.results[0]))
    }

    pub fn index(&self) -> Option<Value> {
        match self.selector {
            Selector::Index { index, .. } => Some(index),
            Selector::Offset(_) => None,
        }
    }

    fn new(op: &Op, step: Step, whole: Type, ty: Type) -> Option<Projection> {
        let indexed = |stride| Selector::Index { index: op.operands[1], stride };
        let selector = match (step, &op.kind) {
            (Step::Bits, OpKind::Extract { low }) => Selector::Offset(*low),
            (Step::Bits, _) => indexed(1),
            (Step::Elements | Step::Element, _) => indexed(whole.as_array()?.0.width()),
            (Step::Field(field), _) => Selector::Offset(whole.fields()[field as usize].offset),
        };
        Some(Projection { whole: op.operands[0], step, selector, ty })
    }
}
