//! Random values, and random parts of signals.

use sigweave_ir::index_width;

use crate::types::{Ty, Typed, list, with_types};
use crate::writer::Writer;

const OPERATORS: [&str; 16] = [
    "xor", "and", "or", "add", "sub", "xor", "and", "add", "mul", "shl", "shru", "shrs", "divu",
    "divs", "modu", "mods",
];
const PREDICATES: [&str; 10] = ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"];

impl Writer<'_> {
    pub(crate) fn number(&mut self, width: u32, value: u32) -> Typed {
        let value = value & u32::MAX >> 32u32.saturating_sub(width);
        self.op(&Ty::Int(width), format!("hw.constant {value} : i{width}"))
    }

    pub(crate) fn constant(&mut self, ty: &Ty) -> Typed {
        let (width, value) = (ty.width(), self.choose(256));
        let bits = match self.choose(4) {
            3 if width > 8 => {
                self.op(&Ty::Int(width), format!("hw.constant -{} : i{width}", value + 1))
            }
            _ => self.number(width, value),
        };
        self.cast(bits, ty)
    }

    /// Cuts or extends the bits of `value`, and gives them another type.
    pub(crate) fn cast(&mut self, value: Typed, ty: &Ty) -> Typed {
        let (have, want) = (value.ty.width(), ty.width());
        if value.ty == *ty {
            return value;
        } else if have == want {
            return self.op(ty, format!("hw.bitcast {value} : ({}) -> {ty}", value.ty));
        }
        let bits = self.cast(value, &Ty::Int(have));
        let resized = if have > want {
            let low = self.choose((have - want + 1).min(8));
            format!("comb.extract {bits} from {low} : (i{have}) -> i{want}")
        } else {
            let padding = self.number(want - have, 0);
            format!("comb.concat {}", with_types(&[padding, bits]))
        };
        let resized = self.op(&Ty::Int(want), resized);
        self.cast(resized, ty)
    }

    pub(crate) fn probe(&mut self, reference: &Typed) -> Typed {
        self.op(&reference.ty, format!("llhd.prb {reference} : {}", reference.ty))
    }

    pub(crate) fn binary(&mut self, operator: &str, a: &Typed, b: &Typed) -> Typed {
        self.op(&a.ty, format!("comb.{operator} {a}, {b} : {}", a.ty))
    }

    pub(crate) fn compare(&mut self, predicate: &str, a: &Typed, b: &Typed) -> Typed {
        self.op(&Ty::Int(1), format!("comb.icmp {predicate} {a}, {b} : {}", a.ty))
    }

    pub(crate) fn not(&mut self, bit: &Typed) -> Typed {
        let one = self.number(1, 1);
        self.binary("xor", bit, &one)
    }

    pub(crate) fn condition(&mut self) -> Typed {
        self.value(&Ty::Int(1), 1)
    }

    /// A value that is computed from what is in scope, by at most `depth` levels of operators.
    pub(crate) fn value(&mut self, ty: &Ty, depth: u32) -> Typed {
        let Some(below) = depth.checked_sub(1) else { return self.leaf(ty) };
        match (self.choose(10), ty) {
            (0..=2, _) => self.leaf(ty),
            (3, _) => {
                let (select, yes, no) =
                    (self.value(&Ty::Int(1), below), self.value(ty, below), self.value(ty, below));
                self.op(ty, format!("comb.mux {select}, {yes}, {no} : {ty}"))
            }
            (4, _) if let Some(function) = self.pick_from(|w| &w.functions) => {
                let arguments: Vec<_> =
                    function.inputs.iter().map(|ty| self.value(ty, below)).collect();
                let (name, inputs, output) =
                    (function.name, list(function.inputs), &function.outputs[0]);
                let result = self.op(
                    output,
                    format!("func.call {name}({}) : ({inputs}) -> {output}", list(arguments)),
                );
                self.cast(result, ty)
            }
            (_, &Ty::Int(width)) => self.integer(width, below),
            _ => self.aggregate(ty, below),
        }
    }

    fn integer(&mut self, width: u32, depth: u32) -> Typed {
        let ty = Ty::Int(width);
        match self.choose(6) {
            3 | 4 if width == 1 => {
                let (operand, predicate) = (Ty::Int(self.width()), self.pick(&PREDICATES));
                let (a, b) = (self.value(&operand, depth), self.value(&operand, depth));
                self.compare(predicate, &a, &b)
            }
            5 if width == 1 => {
                let operand = Ty::Int(self.width());
                let a = self.value(&operand, depth);
                self.op(&ty, format!("comb.parity {a} : {operand}"))
            }
            4 => {
                let high = 1 + self.choose(width - 1);
                let parts = [high, width - high].map(|width| self.value(&Ty::Int(width), depth));
                self.op(&ty, format!("comb.concat {}", with_types(&parts)))
            }
            5 => {
                let bit = self.value(&Ty::Int(1), depth);
                self.op(&ty, format!("comb.replicate {bit} : (i1) -> {ty}"))
            }
            _ => {
                let (operator, a, b) =
                    (self.pick(&OPERATORS), self.value(&ty, depth), self.value(&ty, depth));
                self.binary(operator, &a, &b)
            }
        }
    }

    fn aggregate(&mut self, ty: &Ty, depth: u32) -> Typed {
        let text = match (ty, self.one_in(2)) {
            (Ty::Array(element, length), false) => {
                let elements: Vec<_> = (0..*length).map(|_| self.value(element, depth)).collect();
                format!("hw.array_create {} : {element}", list(elements))
            }
            (Ty::Array(element, length), true) => {
                let (array, index, new) =
                    (self.leaf(ty), self.index(*length, 1), self.value(element, depth));
                format!("hw.array_inject {array}[{index}], {new} : {ty}, {}", index.ty)
            }
            (Ty::Struct(fields), false) => {
                let fields: Vec<_> = fields.iter().map(|field| self.value(field, depth)).collect();
                format!("hw.struct_create ({}) : {ty}", list(fields))
            }
            (Ty::Struct(fields), true) => {
                let (whole, new) = (self.leaf(ty), self.value(&fields[1], depth));
                format!("hw.struct_inject {whole}[\"f1\"], {new} : {ty}")
            }
            (Ty::Union(members), _) => {
                format!("hw.union_create \"f0\", {} : {ty}", self.value(&members[0], depth))
            }
            (Ty::Int(_), _) => return self.leaf(ty),
        };
        self.op(ty, text)
    }

    fn leaf(&mut self, ty: &Ty) -> Typed {
        let source = match self.choose(8) {
            0..=2 => self.pick_from(|w| &w.scope.values),
            7 => None,
            _ => self.pick_from(|w| &w.scope.signals).map(|signal| {
                let part = self.projection(signal);
                self.probe(&part)
            }),
        };
        let Some(mut value) = source else { return self.constant(ty) };
        while value.ty != *ty && !matches!(value.ty, Ty::Int(_)) && self.choose(4) > 0 {
            value = self.select(&value);
        }
        self.cast(value, ty)
    }

    /// A part of an aggregate value.
    fn select(&mut self, whole: &Typed) -> Typed {
        let ty = &whole.ty;
        match ty {
            Ty::Array(element, length) => {
                let index = self.index(*length, 1);
                self.op(element, format!("hw.array_get {whole}[{index}] : {ty}, {}", index.ty))
            }
            Ty::Struct(fields) | Ty::Union(fields) => {
                let kind = if matches!(ty, Ty::Struct(_)) { "struct" } else { "union" };
                let at = self.choose(fields.len() as u32);
                self.op(
                    &fields[at as usize],
                    format!("hw.{kind}_extract {whole}[\"f{at}\"] : {ty}"),
                )
            }
            Ty::Int(_) => whole.clone(),
        }
    }

    /// Where `taken` of `length` things start. One that is not constant may be out of range.
    fn index(&mut self, length: u32, taken: u32) -> Typed {
        let width = index_width(length);
        if self.one_in(2) {
            return self.leaf(&Ty::Int(width));
        }
        let index = self.choose(length - taken + 1);
        self.number(width, index)
    }

    /// A reference to all of `whole`, or to a part at any depth.
    pub(crate) fn projection(&mut self, mut whole: Typed) -> Typed {
        while whole.ty != Ty::Int(1)
            && self.choose(if matches!(whole.ty, Ty::Int(_)) { 2 } else { 6 }) > 0
        {
            whole = match whole.ty {
                Ty::Array(_, length) if length == 2 || !self.one_in(4) => {
                    let index = self.index(length, 1);
                    self.run_of(&whole, &index, None)
                }
                Ty::Int(length) | Ty::Array(_, length) => {
                    let least = if matches!(whole.ty, Ty::Int(_)) { 1 } else { 2 };
                    let taken = least + self.choose(length - least);
                    let index = self.index(length, taken);
                    self.run_of(&whole, &index, Some(taken))
                }
                Ty::Struct(ref fields) | Ty::Union(ref fields) => {
                    let field = self.choose(fields.len() as u32);
                    self.field_of(&whole, field as usize)
                }
            };
        }
        whole
    }

    /// A reference to `taken` bits or elements from `index` up, or else to the one element there.
    pub(crate) fn run_of(&mut self, whole: &Typed, index: &Typed, taken: Option<u32>) -> Typed {
        let ty = &whole.ty;
        match (ty, taken) {
            (Ty::Array(element, _), None) => {
                self.op(element, format!("llhd.sig.array_get {whole}[{index}] : <{ty}>"))
            }
            (Ty::Array(element, _), Some(taken)) => {
                let part = Ty::Array(element.clone(), taken);
                self.op(
                    &part,
                    format!("llhd.sig.array_slice {whole} at {index} : <{ty}> -> <{part}>"),
                )
            }
            _ => {
                let part = Ty::Int(taken.unwrap_or(1));
                self.op(
                    &part,
                    format!("llhd.sig.extract {whole} from {index} : <{ty}> -> <{part}>"),
                )
            }
        }
    }

    pub(crate) fn field_of(&mut self, whole: &Typed, field: usize) -> Typed {
        let (Ty::Struct(fields) | Ty::Union(fields)) = &whole.ty else { return whole.clone() };
        self.op(
            &fields[field],
            format!("llhd.sig.struct_extract {whole}[\"f{field}\"] : <{}>", whole.ty),
        )
    }
}
