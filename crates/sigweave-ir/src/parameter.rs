//! Module parameters, and the expressions over them that stand in types and instances.

use crate::{BinaryOp, Bits, Name, Type};

/// A parameter's declaration, or an instance's argument for it.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Parameter {
    pub name: Name,
    pub ty: Type,
    /// The default in a declaration, and the argument in an instance.
    pub value: Option<ParamExpr>,
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum ParamExpr {
    Integer(Bits),
    Text(Name),
    /// A parameter of the enclosing module.
    Parameter(Name),
    Apply(ParamOp, Vec<ParamExpr>),
    /// Any other attribute, such as a float, by its spelling.
    Opaque(Name),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum ParamOp {
    /// Folds the operands from the left.
    Binary(BinaryOp),
    CeilLog2,
    JoinText,
}
