//! Input past a limit is refused with that limit's name, and input within them is read.

use sigweave_ir::code;

use crate::{faults, reprint};

#[track_caller]
fn assert_past_limit(text: &str) {
    let fault = &faults(text)[0];
    assert_eq!(fault.code, code::LIMIT, "{}", fault.message);
    assert!(fault.message.contains("limit of"), "{}", fault.message);
}

fn nest(open: &str, inside: &str, close: &str, levels: usize) -> String {
    format!("{}{inside}{}", open.repeat(levels), close.repeat(levels))
}

fn with_port(ty: &str) -> String {
    format!("hw.module @m(in %a: {ty}) {{}}")
}

fn in_module(code: &str) -> String {
    format!("hw.module @m(in %c: i1) {{\n{code}\n}}")
}

/// Defines `{sigil}a0` to `{sigil}a{count}`, each by `pattern` with the one before for its `$`.
fn aliases(sigil: char, first: &str, pattern: &str, count: usize) -> String {
    let next = |n: usize| {
        format!("{sigil}a{} = {}\n", n + 1, pattern.replace('$', &format!("{sigil}a{n}")))
    };
    format!("{sigil}a0 = {first}\n{}", (0..count).map(next).collect::<String>())
}

fn nested_things(levels: usize) -> [String; 6] {
    [
        in_module(&nest("scf.if %c {", "", "}", levels)),
        in_module(&nest("vendor.op {", "", "}", levels)),
        with_port(&nest("!hw.array<1x", "i1", ">", levels)),
        in_module(&format!("hw.output {{a = {}}}", nest("[", "", "]", levels))),
        in_module(&format!("hw.output loc({})", nest("fused[", "unknown", "]", levels))),
        in_module(&format!(
            "%0 = hw.param.value i8 = {}",
            nest("#hw.param.expr.clog2<", "1", ">", levels)
        )),
    ]
}

#[test]
fn deep_nesting_is_refused() {
    nested_things(100_000).iter().for_each(|text| assert_past_limit(text));
    assert_past_limit(&aliases('!', "i1", "!hw.array<1x$>", 300));
    assert_past_limit(&(aliases('#', "true", "$", 300) + &in_module("%0 = hw.constant #a300")));
}

#[test]
fn nesting_within_the_limit_is_read_and_printed() {
    for text in nested_things(250) {
        let printed = reprint(&text);
        assert_eq!(reprint(&printed), printed);
    }
}

#[test]
fn vast_types_are_refused() {
    for ty in [
        "i2000000000",
        "i99999999999999999999999",
        "!hw.int<2000000000>",
        "!hw.array<1099511627776xi8>",
        "!hw.array<4000000000xi0>",
        "!seq.firmem<1099511627776 x 8>",
    ] {
        assert_past_limit(&with_port(ty));
    }
    assert_past_limit(
        "hw.module @m(in %a: i16000000) { %0 = comb.concat %a, %a : i16000000, i16000000 }",
    );
}

#[test]
fn short_texts_that_expand_vastly_are_refused() {
    assert_past_limit(&aliases('!', "i0", "!hw.struct<a: $, b: $>", 64));
    assert_past_limit(&(aliases('#', "1", "[$, $]", 100) + &in_module("hw.output {a = #a100}")));
    let sum = aliases('#', "1 : i8", "#hw.param.expr.add<$, $>", 100);
    assert_past_limit(&(sum + &in_module("%0 = hw.param.value i8 = #a100")));
    assert_past_limit(&in_module("%0:4000000000 = vendor.op"));
    assert_past_limit(&in_module(&"hw.constant 0 : i16000000\n".repeat(200)));
}

#[test]
fn aliases_cannot_refer_to_each_other() {
    for text in ["!a = !b\n!b = !a", "#a = [#b]\n#b = [#a]", "#a = [#a]"] {
        assert!(faults(text)[0].message.contains("is not defined before this use"));
    }
}

#[test]
fn a_message_cuts_a_long_type_short() {
    let text =
        aliases('!', "i0", "!hw.struct<a: $, b: $>", 12) + &in_module("%0 = hw.wire %c : !a12");
    assert!(faults(&text)[0].message.len() < 300);
}
