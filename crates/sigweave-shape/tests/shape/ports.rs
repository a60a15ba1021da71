use fastrand::Rng;
use sigweave_ir::{Body, Design, Type, TypeKind};
use sigweave_testing::{Part, Ty, check_pass};

use crate::refusal;

/// Values of two random types pass through ports, a call, block arguments, a loop and a signal.
fn design(seed: u64) -> String {
    let rng = &mut Rng::with_seed(seed);
    let (first, second) = (Ty::random(rng, 1), Ty::random(rng, 2));
    let pair = Ty::Struct(vec![first, second.clone(), Ty::Int(2)]);
    let Ty::Struct(fields) = &pair else { unreachable!() };
    let (mut inputs, mut projections) = (String::new(), String::new());
    fields[0].write_slice(&mut inputs, "%p", "%a", 0);
    pair.write_slice(&mut inputs, "%pair", "%a", 100);
    let part = Part::whole("%signal", &pair).project(rng, &mut projections, 2);
    let (reference, bits) = (&part.reference, pair.width() + part.ty.width() + 1);
    format!(
        "!p = {}\n!q = {second}\n!pair = {pair}\n!part = {}
         func.func private @swap(%p: !p, %c: i1, %q: !q, %other: !p) -> (!q, !p) {{
           cf.cond_br %c, ^done(%q, %p : !q, !p), ^done(%q, %other : !q, !p)
         ^done(%x: !q, %y: !p):
           %0:2 = scf.while (%go = %c, %kept = %x) : (i1, !q) -> (!p, !q) {{
             scf.condition(%go) %y, %kept : !p, !q
           }} do {{
           ^body(%unused: !p, %again: !q):
             %false = hw.constant false
             scf.yield %false, %again : i1, !q
           }}
           return %0#1, %0#0 : !q, !p
         }}
         hw.module private @child(in %p: !p, out all: !pair, in %pair: !pair, in %c: i1, out part: !part) {{
           %now = llhd.constant_time <0ns, 0d, 1e>
           %other, %q, %tag = hw.struct_explode %pair : !pair
           %x, %y = func.call @swap(%p, %c, %q, %other) : (!p, i1, !q, !p) -> (!q, !p)
           %made = hw.struct_create (%other, %x, %tag) : !pair
           %all = hw.struct_inject %made[\"f0\"], %y : !pair
           %signal = llhd.sig : <!pair>
           llhd.drv %signal, %all after %now : !pair
           {projections}
           %part = llhd.prb {reference} : !part
           hw.output %all, %part : !pair, !part
         }}
         hw.module @top(in %a: i1024, in %c: i1, out y: i{bits}) {{
           {inputs}
           %all, %part = hw.instance \"child\" @child(p: %p: !p, pair: %pair: !pair, c: %c: i1) -> (all: !pair, part: !part)
           %joined = hw.struct_create (%all, %part, %c) : !hw.struct<a: !pair, b: !part, c: i1>
           %y = hw.bitcast %joined : (!hw.struct<a: !pair, b: !part, c: i1>) -> i{bits}
           hw.output %y : i{bits}
         }}",
        fields[0], part.ty
    )
}

fn port_types(design: &Design) -> impl Iterator<Item = Type> {
    design.units.values().flat_map(|unit| &unit.ports).map(|port| port.ty)
}

fn has_void_field(ty: Type) -> bool {
    let is_struct = matches!(ty.kind(), TypeKind::Struct(_));
    ty.fields().iter().any(|field| is_struct && field.ty.width() == 0 || has_void_field(field.ty))
        || ty.as_array().is_some_and(|(element, _)| has_void_field(element))
}

#[test]
fn cleaning_void_keeps_behaviour_and_leaves_none() {
    for seed in 0..100 {
        let design =
            check_pass(&design(seed), |design| sigweave_shape::clean_void(design).unwrap());
        assert!(port_types(&design).all(|ty| ty.width() > 0 && !has_void_field(ty)));
        for Body { blocks, values, .. } in design.units.values().map(|unit| &unit.body) {
            let mut arguments = blocks.values().flat_map(|block| &block.arguments);
            assert!(arguments.all(|&argument| values[argument].ty.width() > 0));
        }
    }
}

#[test]
fn splitting_keeps_behaviour_and_leaves_no_aggregate_port() {
    for seed in 0..100 {
        let design =
            check_pass(&design(seed), |design| sigweave_shape::split_ports(design).unwrap());
        let is_leaf = |ty: Type| matches!(ty.kind(), TypeKind::Int(_) | TypeKind::Union(_));
        assert!(design.modules().flat_map(|unit| &unit.ports).all(|port| is_leaf(port.ty)));
    }
}

#[test]
fn a_huge_port_is_not_split() {
    let text = "hw.module @top(in %a: !hw.array<4096xarray<4096xi1>>) {}";
    assert!(refusal(text, sigweave_shape::split_ports).starts_with("limit: the port `a`"));
}
