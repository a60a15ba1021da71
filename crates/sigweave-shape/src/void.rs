//! `clean-void`: removes what has no bits from interfaces and from structs.

use rayon::prelude::*;
use sigweave_ir::{Body, Builder, Definition, Design, Diagnostic, OpId, OpKind, Type, TypeKind};
use sigweave_ir::{Unit, Value};

use crate::cloner::{Binding, Cloner};
use crate::reshape::{Shape, define_void, is_void, reshape};

/// Removes zero-width ports, function parameters and results, call and instance operands, block
/// arguments and struct fields. A use that remains gets the empty constant.
pub fn clean_void(design: &mut Design) -> Result<(), Vec<Diagnostic>> {
    let units: Vec<&mut Unit> = design.units.values_mut().collect();
    units.into_par_iter().for_each(remove_void_fields);
    reshape(design, Shape::WithoutVoid);
    Ok(())
}

struct WithoutVoidFields;

impl Binding for WithoutVoidFields {
    fn substitute(&mut self, kind: TypeKind) -> TypeKind {
        let TypeKind::Struct(fields) = kind else { return kind };
        TypeKind::Struct(fields.into_iter().filter(|field| !is_void(field.ty)).collect())
    }
}

fn remove_void_fields(unit: &mut Unit) {
    let mut cloner = Cloner::new(WithoutVoidFields);
    let values = unit.body.values.values().map(|value| value.ty);
    if values.chain(unit.ports.iter().map(|port| port.ty)).all(|ty| cloner.ty(ty) == ty) {
        return;
    }
    let mut cleaned = cloner.unit(unit);
    let mut editor = Editor { old: &unit.body, builder: Builder::new(&mut cleaned.body, unit.loc) };
    for (block, contents) in &unit.body.blocks {
        contents.ops.iter().for_each(|&op| editor.edit(op));
        editor.builder.body[block].ops = std::mem::take(&mut editor.builder.ops);
    }
    *unit = cleaned;
}

/// Makes operations agree with their structs' new types.
struct Editor<'a> {
    old: &'a Body,
    builder: Builder<'a>,
}

impl Editor<'_> {
    fn edit(&mut self, id: OpId) {
        let old = self.old;
        let op = &old[id];
        self.builder.loc = op.loc;
        let has_bits = |value: &mut Value| !is_void(old.ty(*value));
        match op.kind {
            OpKind::StructCreate => self.builder.body[id].operands.retain(has_bits),
            OpKind::StructExplode => {
                self.builder.body[id].results.retain(has_bits);
                for &result in op.results.iter().filter(|&&result| is_void(old.ty(result))) {
                    define_void(&mut self.builder, result);
                }
            }
            OpKind::FieldGet { field }
            | OpKind::SignalField { field }
            | OpKind::StructInject { field } => return self.edit_field_access(id, field),
            OpKind::Foreign(_) => return self.keep_types(id),
            _ => {}
        }
        self.builder.ops.push(id);
    }

    fn edit_field_access(&mut self, id: OpId, field: u32) {
        let op = &self.old[id];
        let whole = self.old.ty(op.operands[0]);
        match (
            new_number(whole.referent().unwrap_or(whole), field),
            &mut self.builder.body[id].kind,
        ) {
            (None, OpKind::StructInject { .. }) => {
                self.builder.define(op.results[0], OpKind::Bitcast, [op.operands[0]]);
            }
            (None, _) => define_void(&mut self.builder, op.results[0]),
            (Some(number), kind) => {
                if let OpKind::FieldGet { field }
                | OpKind::SignalField { field }
                | OpKind::StructInject { field } = kind
                {
                    *field = number;
                }
                self.builder.ops.push(id);
            }
        }
    }

    /// A foreign operation is printed as it was read, so casts give it the types that it spells.
    fn keep_types(&mut self, id: OpId) {
        let op = &self.old[id];
        for (position, &operand) in op.operands.iter().enumerate() {
            if let Some(ty) = self.former_type(operand) {
                let cast = self.builder.value(OpKind::Bitcast, [operand], ty);
                self.builder.body[id].operands[position] = cast;
            }
        }
        self.builder.ops.push(id);
        for (position, &result) in op.results.iter().enumerate() {
            if let Some(ty) = self.former_type(result) {
                let uncast = self.builder.body.add_pending(ty);
                self.builder.body[uncast].definition = Definition::Result(id);
                self.builder.body[id].results[position] = uncast;
                self.builder.define(result, OpKind::Bitcast, [uncast]);
            }
        }
    }

    fn former_type(&self, value: Value) -> Option<Type> {
        Some(self.old.ty(value)).filter(|&ty| ty.is_hardware() && ty != self.builder.body.ty(value))
    }
}

/// The number that a member has once void fields are gone, unless it is gone itself.
fn new_number(whole: Type, member: u32) -> Option<u32> {
    let TypeKind::Struct(fields) = whole.kind() else { return Some(member) };
    let before = fields[..member as usize].iter().filter(|field| !is_void(field.ty));
    (!is_void(fields[member as usize].ty)).then(|| before.count() as u32)
}
