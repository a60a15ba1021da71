//! The IR takes indices and shift amounts of any width, and CIRCT does not. These write the
//! operations that make up the difference.

use sigweave_ir::{Bits, Op, OpKind, Spelling, TypeKind, Value, index_width};

use super::constant::integer;
use super::names::Label;
use super::{Printer, attributes};

/// A value cut or padded to a width.
pub(super) struct Fitted<'a> {
    pub(super) label: Label<'a>,
    pub(super) width: u32,
    /// A bit that is 1 when cutting lost something.
    pub(super) overflow: Option<Label<'a>>,
}

impl Printer<'_> {
    pub(super) fn integer_helper(&self, out: &mut String, bits: &Bits) -> Label<'_> {
        self.helper(out, format_args!("hw.constant {}", integer(bits)))
    }

    /// The bits of an enumeration as an integer. Anything else stays as it is.
    pub(super) fn enumeration_bits(&self, out: &mut String, value: Value) -> Label<'_> {
        let (label, ty) = (self.names.value(value), self.ty(value));
        match ty.kind() {
            TypeKind::Enum(_) => {
                self.helper(out, format_args!("hw.bitcast {label} : ({ty}) -> i{}", ty.width()))
            }
            _ => label,
        }
    }

    fn fit(&self, out: &mut String, value: Value, width: u32) -> Fitted<'_> {
        let (label, ty) = (self.names.value(value), self.ty(value));
        let (label, overflow) = match *ty.kind() {
            TypeKind::Int(given) if given < width => {
                let zeros = self.integer_helper(out, &Bits::zero(width - given));
                (
                    self.helper(
                        out,
                        format_args!("comb.concat {zeros}, {label} : i{}, {ty}", width - given),
                    ),
                    None,
                )
            }
            TypeKind::Int(given) if given > width => {
                let extra = given - width;
                let high = self.helper(
                    out,
                    format_args!("comb.extract {label} from {width} : ({ty}) -> i{extra}"),
                );
                let zeros = self.integer_helper(out, &Bits::zero(extra));
                let overflow =
                    self.helper(out, format_args!("comb.icmp ne {high}, {zeros} : i{extra}"));
                (
                    self.helper(
                        out,
                        format_args!("comb.extract {label} from 0 : ({ty}) -> i{width}"),
                    ),
                    Some(overflow),
                )
            }
            _ => (label, None),
        };
        Fitted { label, width, overflow }
    }

    /// A shift amount as wide as what is shifted. All ones shift everything out.
    pub(super) fn shift_amount(&self, out: &mut String, op: &Op) -> Label<'_> {
        let &TypeKind::Int(width) = self.ty(op.operands[0]).kind() else {
            return self.names.value(op.operands[1]);
        };
        let Fitted { label, overflow, .. } = self.fit(out, op.operands[1], width);
        overflow.map_or(label, |overflow| {
            let ones = self.integer_helper(out, &Bits::ones(width));
            self.helper(out, format_args!("comb.mux {overflow}, {ones}, {label} : i{width}"))
        })
    }

    /// The second operand, as an index into the first. One into a single element may be an `i1`.
    pub(super) fn index(&self, out: &mut String, op: &Op) -> Fitted<'_> {
        let (whole, index) = (self.ty(op.operands[0]), op.operands[1]);
        let (target, given) = (whole.referent().unwrap_or(whole), self.ty(index).width());
        let length = target.as_array().map_or(target.width(), |(_, length)| length);
        let wanted = index_width(length);
        let is_element = matches!(op.kind, OpKind::ArrayGet | OpKind::ArrayInject);
        // No operation on references can turn a write off, so a wide index into one stays.
        let stays = target.is_parametric()
            || given > wanted && whole.referent().is_some()
            || is_element && (given, wanted) == (1, 0);
        self.fit(out, index, if stays { given } else { wanted })
    }

    /// `hw.array_get`, `hw.array_slice` and `hw.array_inject`.
    pub(super) fn array_access(&self, out: &mut String, op: &Op) {
        let Fitted { label, width, overflow } = self.index(out, op);
        let (array, ty, result) =
            (self.value(op.operands[0]), self.ty(op.operands[0]), self.ty(op.results[0]));
        let index_type = if overflow.is_some() || width != self.ty(op.operands[1]).width() {
            sigweave_ir::Type::int(width)
        } else {
            self.ty(op.operands[1])
        };
        let attributes = attributes(op);
        let access = std::fmt::from_fn(|f| match op.kind {
            OpKind::ArrayGet => {
                write!(f, "hw.array_get {array}[{label}]{attributes} : {ty}, {index_type}")
            }
            OpKind::ArraySlice => {
                write!(f, "hw.array_slice {array}[{label}]{attributes} : ({ty}) -> {result}")
            }
            _ => write!(
                f,
                "hw.array_inject {array}[{label}], {}{attributes} : {ty}, {index_type}",
                self.value(op.operands[2])
            ),
        });
        let Some(overflow) = overflow else { return self.line(out, op, format_args!("{access}")) };
        let inside = self.helper(out, format_args!("{access}"));
        let outside = if op.kind == OpKind::ArrayInject {
            self.names.value(op.operands[0])
        } else {
            let zeros = self.integer_helper(out, &Bits::zero(result.width()));
            self.helper(out, format_args!("hw.bitcast {zeros} : (i{}) -> {result}", result.width()))
        };
        self.line(out, op, format_args!("comb.mux {overflow}, {outside}, {inside} : {result}"));
    }

    /// A cast of `arith` where it was one and still can be, and else operations of `comb`.
    pub(super) fn resize(&self, out: &mut String, op: &Op, signed: bool) {
        let (value, from, to) =
            (self.value(op.operands[0]), self.ty(op.operands[0]), self.ty(op.results[0]));
        let (given, wanted, attributes) = (from.width(), to.width(), attributes(op));
        let has_index = [from, to].iter().any(|ty| *ty.kind() == TypeKind::Index);
        if has_index || op.spelling == Spelling::Arith && given != wanted {
            let name = match (has_index, signed) {
                (true, true) => "index_cast",
                (true, false) => "index_castui",
                _ if wanted < given => "trunci",
                (_, true) => "extsi",
                (_, false) => "extui",
            };
            return self.line(
                out,
                op,
                format_args!("arith.{name} {value}{attributes} : {from} to {to}"),
            );
        } else if wanted <= given {
            return self.line(
                out,
                op,
                format_args!("comb.extract {value} from 0{attributes} : ({from}) -> {to}"),
            );
        }
        let extra = wanted - given;
        let fill = if signed && given > 0 {
            let sign = self.helper(
                out,
                format_args!("comb.extract {value} from {} : ({from}) -> i1", given - 1),
            );
            self.helper(out, format_args!("comb.replicate {sign} : (i1) -> i{extra}"))
        } else {
            self.integer_helper(out, &Bits::zero(extra))
        };
        self.line(
            out,
            op,
            format_args!("comb.concat {fill}, {value}{attributes} : i{extra}, {from}"),
        );
    }
}
