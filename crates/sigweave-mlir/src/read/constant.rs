//! Constants: integers, aggregates, times, and expressions over parameters.

use num_bigint::BigUint;
use sigweave_ir::{Bits, Name, ParamExpr, ParamOp, Parameter, Time, Type, TypeKind};

use super::token::{token, word_end};
use super::{Reader, Result, invalid};
use crate::operations::TIME_UNITS;

/// An integer as it is written, before its type is known.
#[derive(Clone, Copy)]
pub(super) struct Literal<'a> {
    at: usize,
    negative: bool,
    radix: u32,
    digits: &'a str,
}

/// Halves long numbers, because converting digit by digit takes quadratic time.
fn big_number(digits: &[u8], radix: u32) -> Option<BigUint> {
    if radix == 16 || digits.len() < 4096 {
        return BigUint::parse_bytes(digits, radix);
    }
    let (high, low) = digits.split_at(digits.len() / 2);
    let scale = BigUint::from(radix).pow(low.len() as u32);
    Some(big_number(high, radix)? * scale + big_number(low, radix)?)
}

impl Literal<'_> {
    /// The value, if it fits `width` bits as a signed or as an unsigned number.
    fn bits(self, width: u32) -> Option<Bits> {
        let magnitude = match u64::from_str_radix(self.digits, self.radix) {
            Ok(small) if 64 - small.leading_zeros() > width => return None,
            Ok(small) => Bits::from_u64(width, small),
            Err(_) => {
                let digits = self.digits.trim_start_matches('0');
                let plausible = digits.len() <= width as usize / 3 + 1;
                let big = plausible.then(|| big_number(digits.as_bytes(), self.radix))??;
                (big.bits() <= width.into()).then(|| Bits::from_biguint(width, &big))?
            }
        };
        if !self.negative || magnitude.is_zero() {
            return Some(magnitude);
        }
        Some(magnitude.negate()).filter(Bits::is_negative)
    }
}

impl<'a> Reader<'a> {
    /// Reads an integer, if one is next.
    pub(super) fn literal(&mut self) -> Option<Literal<'a>> {
        let (at, negative) = (self.at, self.peek() == b'-');
        let start = at + usize::from(negative);
        let end = word_end(self.bytes(), start);
        let word = &self.text[start..end];
        let (radix, digits) = word.strip_prefix("0x").map_or((10, word), |digits| (16, digits));
        let is_digit = |byte: u8| char::from(byte).is_digit(radix);
        if digits.is_empty() || !digits.bytes().all(is_digit) {
            return None;
        }
        self.advance(end);
        Some(Literal { at, negative, radix, digits })
    }

    pub(super) fn expect_literal(&mut self) -> Result<Literal<'a>> {
        self.literal().ok_or_else(|| self.expected("an integer"))
    }

    /// Accounts for a constant of `width` bits. Narrow ones take no memory of their own.
    pub(super) fn spend_on_constant(&self, width: u32) -> Result<()> {
        if width > 128 { self.spend((width / 8).into()) } else { Ok(()) }
    }

    pub(super) fn literal_bits(&self, literal: Literal, width: u32) -> Result<Bits> {
        self.spend_on_constant(width)?;
        let too_wide = || format!("the number does not fit in {width} bits");
        literal.bits(width).ok_or_else(|| invalid(self.file.loc(literal.at), too_wide()))
    }

    /// `true`, `false`, `1 : i8`, or a bare number of type `implied`. Reads nothing if it is none of them.
    pub(super) fn integer(&mut self, implied: Type) -> Result<Option<(Bits, Type)>> {
        let start = self.at;
        let Some(literal) = self.literal() else {
            let truth = self.eat_keyword("true");
            let found = truth || self.eat_keyword("false");
            return Ok(found.then(|| (Bits::from_bool(truth), Type::int(1))));
        };
        let ty = if self.eat(b':') { self.ty()? } else { implied };
        if !matches!(ty.kind(), TypeKind::Int(_) | TypeKind::Index) {
            self.at = start;
            return Ok(None);
        }
        Ok(Some((self.literal_bits(literal, ty.width())?, ty)))
    }

    pub(super) fn expect_integer(&mut self, implied: Type) -> Result<(Bits, Type)> {
        self.integer(implied)?.ok_or_else(|| self.expected("an integer"))
    }

    /// `[1 : i8, [true, false]]`, as a value of type `ty`.
    pub(super) fn aggregate(&mut self, ty: Type) -> Result<Bits> {
        self.spend_on_constant(ty.width())?;
        let mut bits = Bits::zero(ty.width());
        self.aggregate_part(ty, 0, &mut bits)?;
        Ok(bits)
    }

    fn aggregate_part(&mut self, ty: Type, low: u32, bits: &mut Bits) -> Result<()> {
        self.through_alias(|reader| {
            let loc = reader.loc();
            let part = match *ty.kind() {
                TypeKind::Array { element, length } => {
                    let place = |index| (element, low + (length - 1 - index) * element.width());
                    return reader.aggregate_members(length, place, bits);
                }
                TypeKind::Struct(ref fields) => {
                    let place = |index: u32| {
                        let field = fields[index as usize];
                        (field.ty, low + field.offset)
                    };
                    return reader.aggregate_members(fields.len() as u32, place, bits);
                }
                TypeKind::Enum(_) => reader.enumerator(ty)?,
                TypeKind::Clock if reader.peek() == b'#' => reader.clock_level()?,
                _ => reader.expect_integer(Type::int(ty.width()))?.0,
            };
            if !ty.is_hardware() || part.width() != ty.width() {
                return Err(invalid(loc, format!("expected a constant of type `{ty:#}`")));
            }
            if !part.is_zero() {
                bits.set_slice(low, &part);
            }
            Ok(())
        })
    }

    fn aggregate_members(
        &mut self,
        count: u32,
        place: impl Fn(u32) -> (Type, u32),
        bits: &mut Bits,
    ) -> Result<()> {
        let loc = self.loc();
        let miscounted = || invalid(loc, format!("the type calls for a list of {count} values"));
        let mut indices = 0..count;
        self.nested(|reader| {
            reader.list(b"[]", |reader| {
                let (ty, low) = place(indices.next().ok_or_else(miscounted)?);
                reader.aggregate_part(ty, low, bits)
            })
        })?;
        if indices.is_empty() { Ok(()) } else { Err(miscounted()) }
    }

    /// `NAME`, `"NAME"` or `#hw.enum.field<NAME, T>`.
    pub(super) fn enumerator(&mut self, ty: Type) -> Result<Bits> {
        let loc = self.loc();
        let wrapped = self.eat_text("#hw.enum.field<");
        let name = self.name()?;
        if wrapped {
            self.expect(b',')?;
            self.ty()?;
            self.expect(b'>')?;
        }
        let names: &[Name] = if let TypeKind::Enum(names) = ty.kind() { names } else { &[] };
        let unknown = || invalid(loc, format!("`{name}` is no value of `{ty:#}`"));
        let index = names.iter().position(|&known| known == name).ok_or_else(unknown)?;
        Ok(Bits::from_u64(ty.width(), index as u64))
    }

    /// `low` or `high`, bare or in `#seq<clock_constant ...>`.
    pub(super) fn clock_level(&mut self) -> Result<Bits> {
        let wrapped = self.eat_text("#seq<clock_constant");
        let high = self.choice("`low` or `high`", &[("low", false), ("high", true)])?;
        if wrapped {
            self.expect(b'>')?;
            self.optional_type()?;
        }
        Ok(Bits::from_bool(high))
    }

    fn optional_type(&mut self) -> Result<Option<Type>> {
        self.eat(b':').then(|| self.ty()).transpose()
    }

    /// `<1ns, 2d, 3e>` or `<1ns, 2d>`, with or without `#llhd.time`.
    pub(super) fn time(&mut self) -> Result<Time> {
        self.through_alias(|reader| {
            if !reader.eat_keyword("#llhd.time") && reader.peek() != b'<' {
                return Err(reader.expected("a time such as `<0ns, 1d, 0e>`"));
            }
            reader.angled(Self::time_parts)
        })
    }

    fn time_parts(&mut self) -> Result<Time> {
        let start = self.at;
        let count = self.number()?;
        let unit = self.choice("a unit of time from `s` to `fs`", &TIME_UNITS)?;
        let too_long = || self.past_limit(start, "the time is past the limit of 2^64 fs".into());
        let femtoseconds = count.checked_mul(unit).ok_or_else(too_long)?;
        let mut steps = |suffix| -> Result<u32> {
            if !self.eat(b',') {
                return Ok(0);
            }
            let steps = self.small_number()?;
            self.expect(suffix).map(|()| steps)
        };
        Ok(Time { femtoseconds, delta: steps(b'd')?, epsilon: steps(b'e')? })
    }

    /// A parameter's value. Numbers in it have type `ty` unless they say otherwise.
    pub(super) fn parameter_value(&mut self, ty: Type) -> Result<ParamExpr> {
        self.through_alias(|reader| reader.nested(|reader| reader.parameter_term(ty)))
    }

    fn parameter_term(&mut self, ty: Type) -> Result<ParamExpr> {
        let start = self.at;
        let term = if self.eat_keyword("#hw.param.decl.ref") {
            ParamExpr::Parameter(self.angled(Self::name)?)
        } else if self.eat_text("#hw.param.expr.") {
            let operator = self.choice("an operator", &ParamOp::NAMES)?;
            let end = self.group_end(self.at)?;
            let ty = self.read_at(end, Self::optional_type)?.unwrap_or(ty);
            ParamExpr::Apply(operator, self.collect(b"<>", |reader| reader.parameter_value(ty))?)
        } else if self.peek() == b'"' {
            ParamExpr::Text(self.name()?)
        } else if let Some((bits, _)) = self.integer(ty)? {
            return Ok(ParamExpr::Integer(bits));
        } else {
            self.skip_attribute()?;
            return Ok(ParamExpr::Opaque(Name::from(&self.spell(start..self.at)?)));
        };
        self.optional_type()?;
        Ok(term)
    }

    /// `<WIDTH: i32 = 8, NAME: none>`, if that is next.
    pub(super) fn parameters(&mut self) -> Result<Vec<Parameter>> {
        if self.peek() == b'<' { self.collect(b"<>", Self::parameter) } else { Ok(Vec::new()) }
    }

    /// `[#hw.param.decl<"WIDTH": i32 = 8> : i32]`
    pub(super) fn generic_parameters(&mut self) -> Result<Vec<Parameter>> {
        self.collect(b"[]", |reader| {
            reader.through_alias(|reader| {
                reader.expect_keyword("#hw.param.decl")?;
                let parameter = reader.angled(Self::parameter)?;
                reader.optional_type().map(|_| parameter)
            })
        })
    }

    fn parameter(&mut self) -> Result<Parameter> {
        let name = self.name()?;
        self.expect(b':')?;
        let ty = self.ty()?;
        let value = self.eat(b'=').then(|| self.parameter_value(ty)).transpose()?;
        Ok(Parameter { name, ty, value })
    }

    /// Moves past a bracketed list or a single token, and gives where it starts. This is for a
    /// value that can only be read once the type after it is known.
    pub(super) fn postpone(&mut self) -> Result<usize> {
        let start = self.at;
        let end =
            if self.peek() == b'[' { self.group_end(start)? } else { token(self.text, start).1 };
        self.advance(end);
        Ok(start)
    }
}
