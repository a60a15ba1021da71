//! Runs of a signal's bits, and the drives of just such a run.

use std::ops::Range;

use sigweave_ir::{Builder, Field, Loc, Op, OpKind, Time, Type, TypeKind, Value};

/// Bits that one drive reaches.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub(super) struct Run {
    pub(super) bits: Range<u32>,
    pub(super) loc: Loc,
}

/// The number of bits in a signal of this type. One that is not hardware counts as a single bit.
pub(super) fn extent(ty: Type) -> u32 {
    if ty.is_hardware() { ty.width() } else { 1 }
}

/// The same bits in ascending runs that do not overlap.
pub(super) fn disjoint(mut runs: Vec<Run>) -> Vec<Run> {
    runs.sort_by_key(|run| run.bits.start);
    let mut result: Vec<Run> = Vec::new();
    for mut run in runs {
        run.bits.start = run.bits.start.max(result.last().map_or(0, |last| last.bits.end));
        match result.last_mut() {
            _ if run.bits.is_empty() => {}
            Some(last) if last.loc == run.loc && last.bits.end == run.bits.start => {
                last.bits.end = run.bits.end;
            }
            _ => result.push(run),
        }
    }
    result
}

/// The bits below `extent` that the disjoint `runs` leave out.
pub(super) fn complement(runs: &[Run], extent: u32, loc: Loc) -> Vec<Run> {
    let starts = std::iter::once(0).chain(runs.iter().map(|run| run.bits.end));
    let ends = runs.iter().map(|run| run.bits.start).chain([extent]);
    let gaps = starts.zip(ends).filter(|(start, end)| start < end);
    gaps.map(|(start, end)| Run { bits: start..end, loc }).collect()
}

/// Whether two lists of disjoint runs share a bit.
pub(super) fn intersect(a: &[Run], b: &[Run]) -> bool {
    a.iter().any(|run| {
        let next = b.partition_point(|other| other.bits.end <= run.bits.start);
        b.get(next).is_some_and(|other| other.bits.start < run.bits.end)
    })
}

/// Drives these runs of `reference` with the same bits of `value`, each at its own place.
pub(super) fn drive_runs(builder: &mut Builder, reference: Value, value: Value, runs: &[Run]) {
    if runs.is_empty() {
        return;
    }
    let delay = builder.value(OpKind::ConstantTime(Time::IMMEDIATE), [], Type::new(TypeKind::Time));
    let loc = builder.loc;
    for run in runs {
        builder.loc = run.loc;
        Copier { builder, delay }.copy(Pair { reference, value }, run.bits.clone());
    }
    builder.loc = loc;
}

/// The same part of a signal and of the value for it.
#[derive(Clone, Copy)]
struct Pair {
    reference: Value,
    value: Value,
}

struct Copier<'a, 'b> {
    builder: &'a mut Builder<'b>,
    delay: Value,
}

impl Copier<'_, '_> {
    /// Recursion follows the type, whose depth is bounded.
    fn copy(&mut self, pair: Pair, bits: Range<u32>) {
        let ty = self.builder.body.ty(pair.value);
        let (low, width) = (bits.start, bits.len() as u32);
        match *ty.kind() {
            _ if width == 0 => {}
            TypeKind::Int(whole) if width < whole => {
                let (index, part) = (self.builder.index(low, whole), Type::int(width));
                let operands = [pair.reference, index];
                let reference =
                    self.builder.value(OpKind::SignalExtract, operands, Type::reference(part));
                let value = self.builder.value(OpKind::Extract { low }, [pair.value], part);
                self.copy(Pair { reference, value }, 0..width);
            }
            TypeKind::Array { element, length } if width < extent(ty) => {
                self.copy_elements(pair, bits, element, length);
            }
            TypeKind::Struct(ref fields) | TypeKind::Union(ref fields) if width < extent(ty) => {
                self.copy_fields(pair, bits, fields);
            }
            _ => {
                let operands = [pair.reference, pair.value, self.delay];
                self.builder.push(Op::new(OpKind::Drive, operands, self.builder.loc));
            }
        }
    }

    fn copy_elements(&mut self, pair: Pair, bits: Range<u32>, element: Type, length: u32) {
        let stride = element.width();
        let mut at = bits.start;
        while at < bits.end {
            let (index, inside) = (self.builder.index(at / stride, length), at % stride);
            let count = if inside == 0 { (bits.end - at) / stride } else { 0 };
            let (kinds, ty) = match count {
                0 | 1 => ([OpKind::SignalArrayGet, OpKind::ArrayGet], element),
                _ => ([OpKind::SignalArraySlice, OpKind::ArraySlice], Type::array(element, count)),
            };
            let part = self.project(pair, kinds, Some(index), ty);
            let width = (ty.width() - inside).min(bits.end - at);
            self.copy(part, inside..inside + width);
            at += width;
        }
    }

    /// The members of a union overlap, so each is asked only for the bits that are still missing.
    fn copy_fields(&mut self, pair: Pair, bits: Range<u32>, fields: &[Field]) {
        let end_of = |field: &Field| (field.offset + field.ty.width()).min(bits.end);
        let mut members: Vec<(u32, &Field)> = (0..).zip(fields).collect();
        members.retain(|(_, field)| field.offset < bits.end && end_of(field) > bits.start);
        members.sort_by_key(|(_, field)| field.offset);
        let mut at = bits.start;
        for (field, member) in members {
            let (start, end) = (at.max(member.offset), end_of(member));
            if start < end {
                let kinds = [OpKind::SignalField { field }, OpKind::FieldGet { field }];
                let part = self.project(pair, kinds, None, member.ty);
                self.copy(part, start - member.offset..end - member.offset);
                at = end;
            }
        }
    }

    fn project(&mut self, pair: Pair, kinds: [OpKind; 2], index: Option<Value>, ty: Type) -> Pair {
        let [of_reference, of_value] = kinds;
        let operands = |whole| std::iter::once(whole).chain(index);
        Pair {
            reference: self.builder.value(
                of_reference,
                operands(pair.reference),
                Type::reference(ty),
            ),
            value: self.builder.value(of_value, operands(pair.value), ty),
        }
    }
}
