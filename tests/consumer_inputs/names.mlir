// Names that are keywords, that collide, or that hold what a lexer or a preprocessor acts on.
hw.module @"$child of \22mine\22"(in %clk: i1, in %a "/* in": i4, out "// out": i4) {
  %clock = seq.to_clock %clk
  %0 = seq.firreg %a clock %clock preset 9 {name = "*/ <&>"} : i4
  hw.output %0 : i4
}

hw.module @module(in %clk: i1, in %a "a b": i4, in %b "a_b": i4, in %c "$c": i4, in %d "gr\C3\B6\C3\9Fe": i4,
                  out "output": i4, out "\\tab\09`define": i4, out "1st": i4, out "logic": i4) {
  %clock = seq.to_clock %clk
  %0 = seq.firreg %a clock %clock preset 1 {name = "always"} : i4
  %1 = seq.firreg %b clock %clock preset 2 {name = "always"} : i4
  %2 = seq.firreg %c clock %clock preset 3 {name = "a_b"} : i4
  %3 = seq.firreg %d clock %clock preset 4 {name = "line\0Abreak (*"} : i4
  %4 = comb.add %0, %1 {sv.namehint = "_5"} : i4
  %5 = comb.sub %2, %3 {sv.namehint = "$1"} : i4
  %6 = hw.instance "always" @"$child of \22mine\22"(clk: %clk: i1, "/* in": %4: i4) -> ("// out": i4)
  %7 = comb.extract %a from 0 : (i4) -> i2
  %8 = comb.extract %b from 0 : (i4) -> i2
  %9 = seq.firmem 0, 1, undefined, port_order {name = "$mem\\"} : <4 x 4>
  seq.firmem.write_port %9[%7] = %5, clock %clock : <4 x 4>
  %10 = seq.firmem.read_port %9[%8], clock %clock : <4 x 4>
  hw.output %4, %5, %6, %10 : i4, i4, i4, i4
}
