// A loop subtracts one input from another and never ends when the subtrahend is zero.
module {
  hw.module @loop_without_bound(in %dividend : i8, in %divisor : i8, out remainder : i8) {
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %c0_i8 = hw.constant 0 : i8
    %dividend_0 = llhd.sig name "dividend" %c0_i8 : i8
    %divisor_1 = llhd.sig name "divisor" %c0_i8 : i8
    %remainder = llhd.sig %c0_i8 : i8
    %1 = llhd.prb %dividend_0 : i8
    %2 = llhd.prb %divisor_1 : i8
    %3 = llhd.prb %remainder : i8
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 2 preds: ^bb0, ^bb4
      %4 = llhd.prb %dividend_0 : i8
      cf.br ^bb2(%4 : i8)
    ^bb2(%5: i8 loc("design.sv":8:27 to :31)):  // 2 preds: ^bb1, ^bb3
      %6 = llhd.prb %divisor_1 : i8
      %7 = comb.icmp uge %5, %6 : i8
      cf.cond_br %7, ^bb3, ^bb4
    ^bb3:  // pred: ^bb2
      %8 = llhd.prb %divisor_1 : i8
      %9 = comb.sub %5, %8 : i8
      cf.br ^bb2(%9 : i8)
    ^bb4:  // pred: ^bb2
      llhd.drv %remainder, %5 after %0 : i8
      llhd.wait (%1, %2, %3 : i8, i8, i8), ^bb1
    }
    llhd.drv %dividend_0, %dividend after %0 : i8
    llhd.drv %divisor_1, %divisor after %0 : i8
    hw.output %3 : i8
  }
}
