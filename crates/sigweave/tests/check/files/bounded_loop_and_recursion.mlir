// A data-dependent loop is bounded by a width and a recursion is bounded by a constant argument.
module {
  hw.module @bounded_loop_and_recursion(in %a : i8, out length : i4, out smeared : i8) {
    %false = hw.constant false
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %c4_i32 = hw.constant 4 : i32
    %c1_i4 = hw.constant 1 : i4
    %c0_i4 = hw.constant 0 : i4
    %c0_i8 = hw.constant 0 : i8
    %a_0 = llhd.sig name "a" %c0_i8 : i8
    %length = llhd.sig %c0_i4 : i4
    %1 = llhd.prb %length : i4
    %2 = llhd.prb %a_0 : i8
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 2 preds: ^bb0, ^bb4
      llhd.drv %length, %c0_i4 after %0 : i4
      %4 = llhd.prb %a_0 : i8
      cf.br ^bb2(%4 : i8)
    ^bb2(%5: i8 loc("design.sv":14:22 to :26)):  // 2 preds: ^bb1, ^bb3
      %6 = comb.icmp ne %5, %c0_i8 : i8
      cf.cond_br %6, ^bb3, ^bb4
    ^bb3:  // pred: ^bb2
      %7 = llhd.prb %length : i4
      %8 = comb.add %7, %c1_i4 : i4
      llhd.drv %length, %8 after %0 : i4
      %9 = comb.extract %5 from 1 : (i8) -> i7
      %10 = comb.concat %false, %9 : i1, i7
      cf.br ^bb2(%10 : i8)
    ^bb4:  // pred: ^bb2
      llhd.wait (%1, %2 : i4, i8), ^bb1
    }
    %3 = func.call @smear(%2, %c4_i32) : (i8, i32) -> i8
    llhd.drv %a_0, %a after %0 : i8
    hw.output %1, %3 : i4, i8
  }
  func.func private @smear(%arg0: i8 loc("design.sv":7:52), %arg1: i32 loc("design.sv":7:63)) -> i8 {
    %c-1_i8 = hw.constant -1 : i8
    %c0_i24 = hw.constant 0 : i24
    %c2_i32 = hw.constant 2 : i32
    %c0_i32 = hw.constant 0 : i32
    %0 = comb.icmp eq %arg1, %c0_i32 : i32
    cf.cond_br %0, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    return %arg0 : i8
  ^bb2:  // pred: ^bb0
    %1 = comb.extract %arg1 from 8 : (i32) -> i24
    %2 = comb.icmp eq %1, %c0_i24 : i24
    %3 = comb.extract %arg1 from 0 : (i32) -> i8
    %4 = comb.mux %2, %3, %c-1_i8 : i8
    %5 = comb.shru %arg0, %4 : i8
    %6 = comb.or %arg0, %5 : i8
    %7 = comb.divs %arg1, %c2_i32 : i32
    %8 = call @smear(%6, %7) : (i8, i32) -> i8
    return %8 : i8
  }
}
