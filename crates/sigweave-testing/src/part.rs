//! Random hardware types, and random parts of signals of those types, as MLIR text.

use std::fmt::Write;
use std::ops::Range;

use fastrand::Rng;
use sigweave_ir::index_width;

use crate::Ty;

/// A reference to a part of a signal.
#[derive(Clone)]
pub struct Part {
    pub reference: String,
    pub ty: Ty,
    /// The bits of the signal. They are fewer than the type's where the part overhangs.
    pub bits: Range<u32>,
}

impl Ty {
    /// Some of its integers have no bits.
    pub fn random(rng: &mut Rng, depth: u32) -> Ty {
        let members =
            |rng: &mut Rng| (0..rng.u32(1..4)).map(|_| Self::random(rng, depth - 1)).collect();
        match if depth == 0 { 0 } else { rng.u32(0..6) } {
            0 => Ty::Int(rng.u32(0..7)),
            1 | 2 => Ty::Array(Box::new(Self::random(rng, depth - 1)), rng.u32(1..6)),
            3 | 4 => Ty::Struct(members(rng)),
            _ => Ty::Union(members(rng)),
        }
    }

    /// Writes `name`: the bits of `source`, which is an `i1024`, from `low` up.
    pub fn write_slice(&self, text: &mut String, name: &str, source: &str, low: u32) {
        let width = self.width();
        let _ =
            writeln!(text, "{name}.bits = comb.extract {source} from {low} : (i1024) -> i{width}");
        let _ = writeln!(text, "{name} = hw.bitcast {name}.bits : (i{width}) -> {self}");
    }
}

impl Part {
    pub fn whole(reference: &str, ty: &Ty) -> Part {
        Part { reference: reference.to_owned(), ty: ty.clone(), bits: 0..ty.width() }
    }

    /// Writes up to `steps` projections, some of which overhang or lie outside.
    pub fn project(&self, rng: &mut Rng, text: &mut String, steps: u32) -> Part {
        (0..steps).fold(self.clone(), |part, _| part.step(rng, text))
    }

    fn step(self, rng: &mut Rng, text: &mut String) -> Part {
        let (whole, from, name) = (&self.ty, &self.reference, format!("%part{}", text.len()));
        let mut index = |rng: &mut Rng, length: u32| {
            let width = index_width(length);
            let at = rng.u32(0..1 << width);
            let _ = writeln!(text, "{name}.at = hw.constant {at} : i{width}");
            at
        };
        let (op, low, ty) = match whole {
            Ty::Int(0) => return self,
            &Ty::Int(width) => {
                let ty = Ty::Int(rng.u32(1..=width));
                (
                    format!("extract {from} from {name}.at : <{whole}> -> <{ty}>"),
                    index(rng, width),
                    ty,
                )
            }
            Ty::Array(element, length) => {
                let low = index(rng, *length) * element.width();
                let ty = Ty::Array(element.clone(), rng.u32(1..=*length));
                match rng.bool() {
                    true => {
                        (format!("array_get {from}[{name}.at] : <{whole}>"), low, *element.clone())
                    }
                    false => {
                        (format!("array_slice {from} at {name}.at : <{whole}> -> <{ty}>"), low, ty)
                    }
                }
            }
            Ty::Struct(fields) | Ty::Union(fields) => {
                let at = rng.usize(..fields.len());
                let below = fields[at + 1..].iter().filter(|_| matches!(whole, Ty::Struct(_)));
                let op = format!("struct_extract {from}[\"f{at}\"] : <{whole}>");
                (op, below.map(Ty::width).sum(), fields[at].clone())
            }
        };
        let _ = writeln!(text, "{name} = llhd.sig.{op}");
        let clip = |bit: u32| (self.bits.start + bit).min(self.bits.end);
        Part { bits: clip(low)..clip(low + ty.width()), reference: name, ty }
    }

    pub fn overlaps(&self, bits: &Range<u32>) -> bool {
        self.bits.start.max(bits.start) < self.bits.end.min(bits.end)
    }
}
