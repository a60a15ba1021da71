//! What the text is read as.

use sigweave_ir::{
    Assertion, AssertionKind, Bits, Edge, IntegerFormat, Meaning, OpKind, Radix, ReadMem, Start,
    Time,
};

use crate::{ops, read};

fn only_kind(operation: &str) -> OpKind {
    ops(&read(&format!("hw.module @m() {{ %0 = {operation} }}")))[0].kind.clone()
}

#[test]
fn constants_have_the_documented_layout() {
    for (operation, width, value) in [
        ("hw.constant true", 1, 1),
        ("hw.constant -1 : i1", 1, 1),
        ("hw.constant -128 : i8", 8, 0x80),
        ("hw.constant 255 : i8", 8, 0xff),
        ("hw.constant 0x1F : i5", 5, 31),
        ("hw.constant 0 : i0", 0, 0),
        ("hw.aggregate_constant [1 : i4, 2 : i4] : !hw.array<2xi4>", 8, 0x12),
        (
            "hw.aggregate_constant [3 : i4, [true, false]] : !hw.struct<a: i4, b: !hw.array<2xi1>>",
            6,
            0b11_10,
        ),
        ("hw.enum.constant C : !hw.enum<A, B, C>", 2, 2),
        ("seq.const_clock high", 1, 1),
    ] {
        assert_eq!(
            only_kind(operation),
            OpKind::Constant(Bits::from_u64(width, value)),
            "{operation}"
        );
    }
}

#[test]
fn long_decimal_numbers_agree_with_num_bigint() {
    let number = num_bigint::BigUint::from(7u32).pow(20_000);
    let bits = Bits::from_biguint(60_000, &number);
    assert_eq!(
        only_kind(&format!("hw.constant {number} : i60000")),
        OpKind::Constant(bits.clone())
    );
    assert_eq!(
        only_kind(&format!("hw.constant -{number} : i60000")),
        OpKind::Constant(bits.negate())
    );
}

#[test]
fn times_are_in_femtoseconds() {
    let time = Time { femtoseconds: 1_500_000, delta: 2, epsilon: 3 };
    assert_eq!(
        only_kind("llhd.constant_time #llhd.time<1500ps, 2d, 3e>"),
        OpKind::ConstantTime(time)
    );
}

#[test]
fn a_register_has_its_pins_by_role() {
    let design = read(
        "hw.module @m(in %d: i4, in %c: !seq.clock, in %r: i1, in %v: i4) {
           %q = seq.firreg %d clock %c reset async %r, %v preset 9 : i4
         }",
    );
    let (op, body) = (ops(&design)[0], &design.units[0].body);
    let OpKind::Register(register) = &op.kind else { panic!("{op:?}") };
    let pins = register.pins(&op.operands);
    let pins = [pins.data, pins.clock, pins.asynchronous[0].active, pins.asynchronous[0].value];
    assert_eq!(pins.map(|pin| body[pin].name.unwrap().as_str()), ["d", "c", "r", "v"]);
    assert_eq!((op.name, &register.start), (Some("q".into()), &Start::Value(Bits::from_u64(4, 9))));
}

#[test]
fn operations_for_simulation_have_their_meanings() {
    let design = read(include_str!("files/foreign.mlir"));
    let meaning = |name: &str| {
        let found = ops(&design).into_iter().find_map(|op| match &op.kind {
            OpKind::Foreign(foreign) if foreign.name == name => Some(foreign.meaning.clone()),
            _ => None,
        });
        found.unwrap()
    };
    let (kind, edge, label) = (AssertionKind::Assert, Some(Edge::Falling), Some("if } \"".into()));
    assert_eq!(
        meaning("verif.clocked_assert"),
        Meaning::Assertion(Assertion { kind, has_enable: true, edge, label })
    );
    let hexadecimal = IntegerFormat {
        radix: Radix::Hexadecimal,
        signed: false,
        upper_case: true,
        left_aligned: false,
        padding: '0',
        width: Some(4),
    };
    assert_eq!(meaning("sim.fmt.hex"), Meaning::FormatInteger(hexadecimal));
    let decimal = IntegerFormat {
        radix: Radix::Decimal,
        signed: true,
        upper_case: false,
        left_aligned: true,
        padding: ' ',
        width: None,
    };
    assert_eq!(meaning("sim.fmt.dec"), Meaning::FormatInteger(decimal));
    let load = ReadMem {
        radix: Radix::Binary,
        lows: vec![-2],
        descending: vec![true],
        has_slice: true,
        enum_values: None,
    };
    assert_eq!(meaning("sim.sv.readmem"), Meaning::ReadMem(load));
    assert_eq!(meaning("sim.fmt.literal"), Meaning::Text("%d\n".into()));
    assert_eq!(meaning("sim.terminate"), Meaning::Terminate { success: false });
    assert_eq!(meaning("arith.mulf"), Meaning::Inert);
    assert_eq!(meaning("builtin.unrealized_conversion_cast"), Meaning::Unknown);
}

#[test]
fn a_use_reveals_the_type_of_an_unknown_result() {
    let design = read("hw.module @m(out y: i3) {\n %0 = vendor.source\n hw.output %0 : i3 }");
    assert_eq!(design.units[0].body.ty(ops(&design)[0].results[0]).width(), 3);
}

#[test]
fn the_origin_is_the_first_place_in_a_file() {
    for (location, expected) in [
        (r#""a.sv":3:4"#, Some([3, 4, 3, 4])),
        (r#""a.sv":3:4 to :9"#, Some([3, 4, 3, 9])),
        (r#""name"("a.sv":3:4 to 5:6)"#, Some([3, 4, 5, 6])),
        (r#"fused<"why">[unknown, #late, "b.sv":1:1]"#, Some([7, 8, 7, 8])),
        (r#"callsite(#late at "b.sv":1:1)"#, Some([7, 8, 7, 8])),
        ("unknown", None),
    ] {
        let design = read(&format!(
            "hw.module @m(in %a: i1 loc({location})) {{ hw.output loc({location}) }} loc({location})
             #late = loc(\"a.sv\":7:8)"
        ));
        for loc in [design.units[0].loc, design.units[0].ports[0].loc, ops(&design)[0].loc] {
            let span = design.sources.origin(loc);
            assert!(span.is_none_or(|span| span.file == "a.sv"));
            assert_eq!(
                span.map(|span| [span.line, span.column, span.end_line, span.end_column]),
                expected
            );
        }
    }
}
