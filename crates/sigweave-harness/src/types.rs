//! Random hardware types, and random parts of signals of those types, as MLIR text.

use std::fmt::{self, Write};
use std::ops::Range;

use fastrand::Rng;
use sigweave_ir::index_width;

#[derive(Clone)]
pub enum RandomType {
    Int(u32),
    Array(Box<RandomType>, u32),
    Struct(Vec<RandomType>),
    Union(Vec<RandomType>),
}

/// A reference to a part of a signal.
#[derive(Clone)]
pub struct Part {
    pub reference: String,
    pub ty: RandomType,
    /// The bits of the signal. They are fewer than the type's where the part overhangs.
    pub bits: Range<u32>,
}

impl RandomType {
    /// Some of its integers have no bits.
    pub fn new(rng: &mut Rng, depth: u32) -> RandomType {
        let members =
            |rng: &mut Rng| (0..rng.u32(1..4)).map(|_| Self::new(rng, depth - 1)).collect();
        match if depth == 0 { 0 } else { rng.u32(0..6) } {
            0 => RandomType::Int(rng.u32(0..7)),
            1 | 2 => RandomType::Array(Box::new(Self::new(rng, depth - 1)), rng.u32(1..6)),
            3 | 4 => RandomType::Struct(members(rng)),
            _ => RandomType::Union(members(rng)),
        }
    }

    pub fn width(&self) -> u32 {
        match self {
            RandomType::Int(width) => *width,
            RandomType::Array(element, length) => element.width() * length,
            RandomType::Struct(fields) => fields.iter().map(Self::width).sum(),
            RandomType::Union(members) => members.iter().map(Self::width).max().unwrap_or(0),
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
    pub fn whole(reference: &str, ty: &RandomType) -> Part {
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
            RandomType::Int(0) => return self,
            &RandomType::Int(width) => {
                let ty = RandomType::Int(rng.u32(1..=width));
                (
                    format!("extract {from} from {name}.at : <{whole}> -> <{ty}>"),
                    index(rng, width),
                    ty,
                )
            }
            RandomType::Array(element, length) => {
                let low = index(rng, *length) * element.width();
                let ty = RandomType::Array(element.clone(), rng.u32(1..=*length));
                match rng.bool() {
                    true => {
                        (format!("array_get {from}[{name}.at] : <{whole}>"), low, *element.clone())
                    }
                    false => {
                        (format!("array_slice {from} at {name}.at : <{whole}> -> <{ty}>"), low, ty)
                    }
                }
            }
            RandomType::Struct(fields) | RandomType::Union(fields) => {
                let at = rng.usize(..fields.len());
                let below =
                    fields[at + 1..].iter().filter(|_| matches!(whole, RandomType::Struct(_)));
                let op = format!("struct_extract {from}[\"f{at}\"] : <{whole}>");
                (op, below.map(RandomType::width).sum(), fields[at].clone())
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

impl fmt::Display for RandomType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let list = |members: &[RandomType]| {
            let named = members.iter().enumerate().map(|(at, ty)| format!("f{at}: {ty}"));
            named.collect::<Vec<_>>().join(", ")
        };
        match self {
            RandomType::Int(width) => write!(f, "i{width}"),
            RandomType::Array(element, length) => write!(f, "!hw.array<{length}x{element}>"),
            RandomType::Struct(fields) => write!(f, "!hw.struct<{}>", list(fields)),
            RandomType::Union(members) => write!(f, "!hw.union<{}>", list(members)),
        }
    }
}
