//! Demands on a single type.

use super::Check;
use crate::{Limits, Type, TypeKind};

#[inline]
pub(super) fn bounded(ty: Type) -> Check {
    if ty.width() > Limits::AGGREGATE_WIDTH {
        return Err(format!(
            "the type is wider than the limit of {} bits",
            Limits::AGGREGATE_WIDTH
        ));
    }
    Ok(())
}

#[inline]
pub(super) fn expect(ty: Type, holds: bool, what: &str) -> Check {
    if holds { Ok(()) } else { Err(format!("expected {what}, found a `{ty:#}`")) }
}

#[inline]
pub(super) fn integer(ty: Type) -> Check {
    expect(
        ty,
        matches!(ty.kind(), TypeKind::Int(_) | TypeKind::Index | TypeKind::ParamInt(_)),
        "an integer",
    )
}

pub(super) fn bits(ty: Type) -> Check {
    expect(ty, ty.is_hardware() || ty.is_parametric(), "a hardware type")
}

pub(super) fn kind_is(ty: Type, kind: TypeKind, what: &str) -> Check {
    expect(ty, *ty.kind() == kind, what)
}

pub(super) fn bit(ty: Type) -> Check {
    expect(ty, matches!(ty.kind(), TypeKind::Int(1)), "an `i1`")
}

pub(super) fn time(ty: Type) -> Check {
    expect(ty, matches!(ty.kind(), TypeKind::Time), "a time")
}

pub(super) fn clock(ty: Type) -> Check {
    expect(ty, matches!(ty.kind(), TypeKind::Clock | TypeKind::Int(1)), "a clock")
}

/// The element type, and the length unless it depends on a parameter.
pub(super) fn array(ty: Type) -> Result<(Type, Option<u32>), String> {
    match *ty.kind() {
        TypeKind::Array { element, length } => Ok((element, Some(length))),
        TypeKind::ParamArray { element, .. } => Ok((element, None)),
        _ => Err(format!("expected an array, found a `{ty:#}`")),
    }
}

pub(super) fn member(ty: Type, field: u32) -> Result<Type, String> {
    ty.fields()
        .get(field as usize)
        .map(|field| field.ty)
        .ok_or_else(|| format!("`{ty:#}` has no field number {field}"))
}

pub(super) fn structure(ty: Type) -> Check {
    expect(ty, matches!(ty.kind(), TypeKind::Struct(_)), "a struct")
}

/// The type without its `Immutable`.
pub(super) fn mutable(ty: Type) -> Type {
    if let TypeKind::Immutable(inner) = ty.kind() { *inner } else { ty }
}
