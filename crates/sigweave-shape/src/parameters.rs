//! The values of a module's parameters, and of the expressions and types over them.

use sigweave_ir::{Bits, Limits, Name, ParamExpr, ParamOp, Parameter, Type, TypeKind, code};

use crate::cloner::Binding;

/// Text can double with each level of a hierarchy.
const LONGEST_TEXT: usize = 1 << 16;

/// Why an expression has no value: a diagnostic's code and message.
pub(crate) type Refusal = (&'static str, String);

#[derive(Default)]
pub(crate) struct Arguments {
    /// Each with a value that is no expression.
    pub(crate) values: Vec<Parameter>,
    /// Why the first type that could not be substituted was left as it was.
    pub(crate) refusal: Option<Refusal>,
}

impl Arguments {
    /// Binds each declared parameter to its evaluated argument in `given`, or else to its default.
    pub(crate) fn bind(declared: &[Parameter], given: &[Parameter]) -> Result<Arguments, Refusal> {
        let mut bound = Arguments::default();
        for &Parameter { name, ty, value: ref default } in declared {
            let argument = given.iter().find(|argument| argument.name == name);
            let value = argument.and_then(|argument| argument.value.as_ref()).or(default.as_ref());
            let missing = || (code::INVALID, format!("the parameter `{name}` has no value"));
            let value = Some(bound.evaluate(value.ok_or_else(missing)?, ty)?);
            bound.values.push(Parameter { name, ty, value });
        }
        Ok(bound)
    }

    /// The value of `expr`. Arithmetic wraps at the width of `ty`, or at 64 bits if it has none.
    pub(crate) fn evaluate(&self, expr: &ParamExpr, ty: Type) -> Result<ParamExpr, Refusal> {
        Ok(match expr {
            ParamExpr::Integer(bits) if ty.is_hardware() => {
                ParamExpr::Integer(bits.resize(ty.width(), true))
            }
            ParamExpr::Integer(_) | ParamExpr::Text(_) | ParamExpr::Opaque(_) => expr.clone(),
            ParamExpr::Parameter(name) => self.evaluate(self.lookup(*name)?, ty)?,
            ParamExpr::Apply(ParamOp::JoinText, parts) => self.join_text(parts, ty)?,
            ParamExpr::Apply(ParamOp::CeilLog2, operands) => {
                let number = self.integer(operands.first().ok_or_else(no_operands)?, ty)?;
                let log = number.significant_width() - u32::from(number.count_ones() == 1);
                ParamExpr::Integer(Bits::from_u64(number.width(), log.into()))
            }
            ParamExpr::Apply(ParamOp::Binary(binary), operands) => {
                let (first, rest) = operands.split_first().ok_or_else(no_operands)?;
                let mut result = self.integer(first, ty)?;
                for operand in rest {
                    result = binary.apply(&result, &self.integer(operand, ty)?);
                }
                ParamExpr::Integer(result)
            }
        })
    }

    pub(crate) fn integer(&self, expr: &ParamExpr, ty: Type) -> Result<Bits, Refusal> {
        match self.evaluate(expr, if ty.is_hardware() { ty } else { Type::int(64) })? {
            ParamExpr::Integer(bits) => Ok(bits),
            _ => Err((code::INVALID, "a parameter that is no integer is used as one".into())),
        }
    }

    fn lookup(&self, name: Name) -> Result<&ParamExpr, Refusal> {
        let found = self.values.iter().find(|parameter| parameter.name == name);
        let value = found.and_then(|parameter| parameter.value.as_ref());
        value.ok_or_else(|| (code::INVALID, format!("there is no parameter `{name}`")))
    }

    fn join_text(&self, parts: &[ParamExpr], ty: Type) -> Result<ParamExpr, Refusal> {
        let mut joined = String::new();
        for part in parts {
            let ParamExpr::Text(text) = self.evaluate(part, ty)? else {
                return Err((code::INVALID, "a parameter that is no text is joined".into()));
            };
            joined.push_str(&text);
            if joined.len() > LONGEST_TEXT {
                let message = format!("a parameter is past the limit of {LONGEST_TEXT} bytes");
                return Err((code::LIMIT, message));
            }
        }
        Ok(ParamExpr::Text(joined.as_str().into()))
    }

    /// The value of a width or a length.
    fn size(&self, expr: &ParamExpr, limit: u32) -> Result<u32, Refusal> {
        let bits = self.integer(expr, Type::int(64))?;
        let size = bits.to_index();
        if bits.is_negative() {
            Err((code::INVALID, format!("a type's size comes to -{}", bits.magnitude())))
        } else if size > limit.into() {
            Err((code::LIMIT, format!("a type's size comes to {size}, past the limit of {limit}")))
        } else {
            Ok(size as u32)
        }
    }

    fn concrete(&self, kind: &TypeKind) -> Result<TypeKind, Refusal> {
        let limit = Limits::AGGREGATE_WIDTH;
        let kind = match kind {
            TypeKind::ParamInt(width) => TypeKind::Int(self.size(width, Limits::INTEGER_WIDTH)?),
            TypeKind::ParamArray { element, length } => {
                TypeKind::Array { element: *element, length: self.size(length, limit)? }
            }
            _ => kind.clone(),
        };
        if Type::new(kind.clone()).width() > limit {
            return Err((code::LIMIT, format!("a type is past the limit of {limit} bits")));
        }
        Ok(kind)
    }
}

fn no_operands() -> Refusal {
    (code::INVALID, "a parameter expression has no operands".into())
}

impl Binding for Arguments {
    fn substitute(&mut self, kind: TypeKind) -> TypeKind {
        self.concrete(&kind).unwrap_or_else(|refusal| {
            self.refusal.get_or_insert(refusal);
            kind
        })
    }
}
