use fastrand::Rng;
use sigweave_ir::{Design, Limits};
use sigweave_testing::{assert_same_behaviour, parse, print};

use crate::{Outcome, refusal};

const N: &str = "#hw.param.decl.ref<\"N\">";

fn expand(design: &mut Design) -> Outcome {
    sigweave_shape::expand(design, &Limits { specialisations: 50, ..Limits::default() })
}

/// An expression over `N`, and what it computes.
type Formula = (&'static str, fn(u32) -> u32);

const FORMULAS: [Formula; 6] = [
    ("N", |n| n),
    ("#hw.param.expr.add<N, 3>", |n| n + 3),
    ("#hw.param.expr.mul<N, 2>", |n| n * 2),
    ("#hw.param.expr.add<#hw.param.expr.divu<N, 2>, 1>", |n| n / 2 + 1),
    ("#hw.param.expr.add<#hw.param.expr.clog2<N>, 1>", |n| n.next_power_of_two().ilog2() + 1),
    ("#hw.param.expr.or<N, 4>", |n| n | 4),
];

/// A module that squares its input in `word`, adds `offset`, and hands the result to `child`.
fn level(header: &str, word: &str, offset: &str, child: Option<String>) -> String {
    let last = match child {
        Some(child) => format!("hw.instance \"child\" {child}(a: %sum: i64) -> (y: i64)"),
        None => "comb.xor %sum, %a : i64".to_owned(),
    };
    format!(
        "hw.module private {header}(in %a: i64, out y: i64) {{
           %narrow = arith.trunci %a : i64 to {word}
           %square = comb.mul %narrow, %narrow : {word}
           %wide = arith.extui %square : {word} to i64
           %offset = {offset}
           %both = comb.concat %offset, %offset : i32, i32
           %sum = comb.add %wide, %both : i64
           %y = {last}
           hw.output %y : i64
         }}\n"
    )
}

fn top(instances: [String; 2]) -> String {
    let [first, second] = instances;
    format!(
        "hw.module @top(in %a: i64, out x: i64, out y: i64) {{
           %x = hw.instance \"x\" {first}(a: %a: i64) -> (y: i64)
           %y = hw.instance \"y\" {second}(a: %a: i64) -> (y: i64)
           hw.output %x, %y : i64, i64
         }}"
    )
}

#[test]
fn specialised_modules_behave_like_those_written_out() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let formulas = [(); 3].map(|()| [(); 2].map(|()| FORMULAS[rng.usize(..FORMULAS.len())]));
        let arguments = [rng.u32(1..7), rng.u32(1..7)];
        let (mut parametric, mut plain) = (String::new(), String::new());
        for (at, [width, passed]) in formulas.iter().enumerate() {
            let (width, passed) = (width.0.replace('N', N), passed.0.replace('N', N));
            let child = (at < 2).then(|| format!("@m{}<N: i32 = {passed}>", at + 1));
            let offset = format!("hw.param.value i32 = {passed}");
            parametric +=
                &level(&format!("@m{at}<N: i32>"), &format!("!hw.int<{width}>"), &offset, child);
        }
        for (copy, mut n) in arguments.into_iter().enumerate() {
            for (at, [width, passed]) in formulas.iter().enumerate() {
                let child = (at < 2).then(|| format!("@m{}_{copy}", at + 1));
                let offset = format!("hw.constant {} : i32", passed.1(n));
                plain +=
                    &level(&format!("@m{at}_{copy}"), &format!("i{}", width.1(n)), &offset, child);
                n = passed.1(n);
            }
        }
        let mut design =
            parse(&(parametric + &top(arguments.map(|n| format!("@m0<N: i32 = {n}>")))));
        expand(&mut design).unwrap();
        assert!(!print(&design).contains("hw.param"));
        let written_out = parse(&(plain + &top([0, 1].map(|copy| format!("@m0_{copy}")))));
        assert_same_behaviour(&written_out, &design, "top");
    }
}

fn with_width(width: &str, code: &str) -> String {
    format!(
        "!word = !hw.int<{N}>
         hw.module @top<N: i32 {width}>(in %a: !word, in %b: i4) {{ {code} }}"
    )
}

#[test]
fn sizes_are_checked_once_they_are_known() {
    assert_eq!(refusal(&with_width("= -1", ""), expand), "invalid: a type's size comes to -1");
    assert!(refusal(&with_width("= 2000000000", ""), expand).starts_with("limit: "));
    assert_eq!(refusal(&with_width("", ""), expand), "invalid: the parameter `N` has no value");
    let extract = "%0 = comb.extract %a from 4 : (!word) -> i4";
    assert!(refusal(&with_width("= 6", extract), expand).starts_with("invalid: "));
    assert_eq!(expand(&mut parse(&with_width("= 8", extract))), Ok(()));
}

#[test]
fn a_hierarchy_that_doubles_its_arguments_meets_the_limit() {
    let mut text = "hw.module @m10<N: i32>() {}\n".to_owned();
    for at in (0..10).rev() {
        let (next, doubled) = (at + 1, format!("#hw.param.expr.mul<{N}, 2>"));
        text += &format!(
            "hw.module @m{at}<N: i32 = 1>() {{
               hw.instance \"even\" @m{next}<N: i32 = {doubled}>() -> ()
               hw.instance \"odd\" @m{next}<N: i32 = #hw.param.expr.add<{doubled}, 1>>() -> ()
             }}\n"
        );
    }
    let expected = "limit: parametric modules are past the limit of 50 specialisations";
    assert_eq!(refusal(&text, expand), expected);
}
