//! The types of random designs.

use std::fmt;

/// A hardware type, which displays as MLIR.
#[derive(Clone, PartialEq)]
pub enum Ty {
    Int(u32),
    Array(Box<Ty>, u32),
    Struct(Vec<Ty>),
    Union(Vec<Ty>),
}

impl Ty {
    pub fn width(&self) -> u32 {
        match self {
            Ty::Int(width) => *width,
            Ty::Array(element, length) => element.width() * length,
            Ty::Struct(fields) => fields.iter().map(Ty::width).sum(),
            Ty::Union(members) => members.iter().map(Ty::width).max().unwrap_or(0),
        }
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (keyword, fields) = match self {
            Ty::Int(width) => return write!(f, "i{width}"),
            Ty::Array(element, length) => return write!(f, "!hw.array<{length}x{element}>"),
            Ty::Struct(fields) => ("struct", fields),
            Ty::Union(members) => ("union", members),
        };
        let fields = fields.iter().enumerate().map(|(at, ty)| format!("f{at}: {ty}"));
        write!(f, "!hw.{keyword}<{}>", list(fields))
    }
}

/// An SSA value, with its type or the type that it refers to.
#[derive(Clone)]
pub(crate) struct Typed {
    pub name: String,
    pub ty: Ty,
}

/// Its name.
impl fmt::Display for Typed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)
    }
}

pub(crate) fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// Such as `%a, %b : i1, i2`.
pub(crate) fn with_types(values: &[Typed]) -> String {
    format!("{} : {}", list(values), list(values.iter().map(|value| &value.ty)))
}
