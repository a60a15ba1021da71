//! Slices against a model that lists bits one by one, and the tracer on chains of projections.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sigweave_ir::{Body, Value};
use sigweave_trace::{Slice, Step, Tracer};

/// The bit of the root, if any, behind each of the `width` bits from `low` up.
fn window(bits: &[Option<u32>], low: u32, width: u32) -> Vec<Option<u32>> {
    (low..low + width).map(|bit| bits.get(bit as usize).copied().flatten()).collect()
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_slice_is_clipped_at_each_step(steps in prop::collection::vec((any::<bool>(), 0..5u32, 1..4u32, 0..24u32), 0..5)) {
        let root: Vec<_> = (0..24).map(Some).collect();
        let (mut slice, mut expected) = (Slice::whole(24), root.clone());
        for (dynamic, index, stride, width) in steps {
            expected = window(&expected, index * stride, width);
            if dynamic { slice.select_at(index, stride, width) } else { slice.select((index * stride).into(), width) }
        }
        let innermost = slice.levels.iter().fold(root, |bits, level| {
            window(&window(&bits, level.offset, level.span), level.index * level.stride, level.width)
        });
        prop_assert_eq!(&window(&window(&innermost, slice.offset, slice.present), 0, slice.width), &expected);
        prop_assert!(expected.iter().flatten().all(|bit| slice.reach().contains(bit)));
    }
}

fn body(code: &str) -> Body {
    let text = format!(
        "!row = !hw.array<4xi8> !t = !hw.struct<rows: !row, tag: i3>\nhw.module @m(in %s: !llhd.ref<!t>, in %i: i2) {{ {code} }}"
    );
    sigweave_mlir::parse_str("test.mlir", &text).unwrap().units.swap_remove_index(0).unwrap().1.body
}

fn named(body: &Body, name: &str) -> Value {
    body.values.iter().find(|(_, value)| value.name == Some(name.into())).unwrap().0
}

#[test]
fn projections_add_up_from_the_root() {
    let body = body(
        r#"%two = hw.constant 2 : i2
           %six = hw.constant 6 : i3
           %rows = llhd.sig.struct_extract %s["rows"] : <!t>
           %byte = llhd.sig.array_get %rows[%two] : <!row>
           %overhang = llhd.sig.extract %byte from %six : <i8> -> <i4>
           %moving = llhd.sig.array_slice %rows at %i : <!row> -> <!hw.array<2xi8>>"#,
    );
    let mut tracer = Tracer::new(&body);
    let overhang = tracer.trace(named(&body, "overhang")).clone();
    assert_eq!((overhang.root, overhang.slice.constant_bits()), (named(&body, "s"), Some(25..27)));
    let steps: Vec<_> =
        tracer.path(named(&body, "overhang")).iter().map(|projection| projection.step).collect();
    assert_eq!(steps, [Step::Field(0), Step::Element, Step::Bits]);
    let moving = &tracer.trace(named(&body, "moving")).slice;
    assert_eq!((moving.constant_bits(), moving.reach()), (None, 3..35));
    assert_eq!((moving.levels[0].index, moving.levels[0].stride), (named(&body, "i"), 8));
}

#[test]
fn a_cycle_of_projections_ends() {
    let body = body(
        "%a = llhd.sig.extract %b from %i : <i4> -> <i4> %b = llhd.sig.extract %a from %i : <i4> -> <i4>",
    );
    let mut tracer = Tracer::new(&body);
    let a = named(&body, "a");
    assert_eq!(tracer.trace(a).root, a);
    assert!(tracer.path(a).is_empty());
}

#[test]
fn a_long_chain_needs_no_stack() {
    let link = |n: u32| format!("%v{} = llhd.sig.extract %v{n} from %zero : <i4> -> <i4>\n", n + 1);
    let chain: String = (0..30_000).map(link).collect();
    let body = body(&format!("%zero = hw.constant 0 : i2 %v0 = llhd.sig : <i4> {chain}"));
    assert_eq!(Tracer::new(&body).trace(named(&body, "v30000")).root, named(&body, "v0"));
}
