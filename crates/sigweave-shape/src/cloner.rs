//! The one cloner: copies code while it substitutes a binding in types and in values.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use sigweave_ir::{Block, BlockId, Body, Definition, Op, OpId, Region, RegionId};
use sigweave_ir::{Type, TypeKind, Unit, Value, ValueData};

/// What a copy differs in. By default, nothing.
pub(crate) trait Binding {
    /// The replacement for a type whose children are substituted already.
    fn substitute(&mut self, kind: TypeKind) -> TypeKind {
        kind
    }
}

impl Binding for () {}

pub(crate) struct Cloner<B> {
    pub(crate) binding: B,
    types: FxHashMap<Type, Type>,
}

impl<B: Binding> Cloner<B> {
    pub(crate) fn new(binding: B) -> Cloner<B> {
        Cloner { binding, types: FxHashMap::default() }
    }

    /// `ty` under the binding. What the binding does not touch is shared, aliases included.
    pub(crate) fn ty(&mut self, ty: Type) -> Type {
        if let TypeKind::Int(_) = ty.spelled() {
            return ty;
        }
        if let Some(&known) = self.types.get(&ty) {
            return known;
        }
        let over_new_children = ty.spelled().map_children(|child| self.ty(child));
        let substituted = match self.binding.substitute(over_new_children) {
            kind if kind == *ty.spelled() => ty,
            // The alias still names the old type.
            TypeKind::Alias { target, .. } => target,
            kind => Type::new(kind),
        };
        self.types.insert(ty, substituted);
        substituted
    }

    /// A copy of `source` in which everything keeps its id.
    pub(crate) fn unit(&mut self, source: &Unit) -> Unit {
        let mut unit = source.clone();
        let values = unit.body.values.values_mut().map(|value| &mut value.ty);
        for ty in values.chain(unit.ports.iter_mut().map(|port| &mut port.ty)) {
            *ty = self.ty(*ty);
        }
        unit
    }

    /// Copies `source` into `target` with `arguments` for its inputs, and gives the copies of its
    /// outermost blocks, which no reachable region lists yet.
    pub(crate) fn splice(
        &mut self,
        source: &Body,
        arguments: &[Value],
        target: &mut Body,
    ) -> Vec<BlockId> {
        let inputs = source.entry().map_or(&[][..], |entry| &source[entry].arguments);
        let shift = Shift {
            values: target.values.len(),
            ops: target.ops.len(),
            blocks: target.blocks.len(),
            regions: target.regions.len(),
            bound: inputs.iter().copied().zip(arguments.iter().copied()).collect(),
        };
        for value in source.values.values() {
            let definition = shift.definition(value.definition);
            target.values.push(ValueData { ty: self.ty(value.ty), definition, name: value.name });
        }
        for op in source.ops.values() {
            target.ops.push(shift.op(op));
        }
        for block in source.blocks.values() {
            target.blocks.push(shift.block(block));
        }
        for region in source.regions.values() {
            let blocks = region.blocks.iter().map(|&id| moved(id, shift.blocks)).collect();
            target.regions.push(Region { blocks });
        }
        std::mem::take(&mut target[moved(Body::ROOT, shift.regions)].blocks)
    }
}

fn moved<Id: EntityRef>(id: Id, by: usize) -> Id {
    Id::new(id.index() + by)
}

/// Where the tables of a copy start in those of the body that receives it.
struct Shift {
    values: usize,
    ops: usize,
    blocks: usize,
    regions: usize,
    bound: FxHashMap<Value, Value>,
}

impl Shift {
    fn value(&self, value: Value) -> Value {
        self.bound.get(&value).copied().unwrap_or_else(|| moved(value, self.values))
    }

    fn definition(&self, definition: Definition) -> Definition {
        match definition {
            Definition::Result(op) => Definition::Result(moved::<OpId>(op, self.ops)),
            Definition::Argument(block) => Definition::Argument(moved(block, self.blocks)),
            Definition::Pending => Definition::Pending,
        }
    }

    fn op(&self, source: &Op) -> Op {
        let mut op = source.clone();
        op.uses_mut().for_each(|value| *value = self.value(*value));
        op.results.iter_mut().for_each(|value| *value = self.value(*value));
        op.successors.iter_mut().for_each(|edge| edge.block = moved(edge.block, self.blocks));
        op.regions.iter_mut().for_each(|id| *id = moved::<RegionId>(*id, self.regions));
        op
    }

    fn block(&self, source: &Block) -> Block {
        let unbound = source.arguments.iter().filter(|value| !self.bound.contains_key(value));
        Block {
            arguments: unbound.map(|&value| self.value(value)).collect(),
            ops: source.ops.iter().map(|&op| moved(op, self.ops)).collect(),
        }
    }
}
