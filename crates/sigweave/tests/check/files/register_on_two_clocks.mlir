// One block advances a register on the rising edges of two clocks, neither of which acts as a reset.
module {
  hw.module @register_on_two_clocks(in %clk : i1, in %clk2 : i1, in %step : i4, out count : i4) {
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %1 = llhd.constant_time <0ns, 1d, 0e>
    %true = hw.constant true
    %c0_i4 = hw.constant 0 : i4
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %2 = llhd.prb %clk_0 : i1
    %clk2_1 = llhd.sig name "clk2" %false : i1
    %3 = llhd.prb %clk2_1 : i1
    %step_2 = llhd.sig name "step" %c0_i4 : i4
    %count = llhd.sig %c0_i4 : i4
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 3 preds: ^bb0, ^bb2, ^bb3
      %5 = llhd.prb %clk_0 : i1
      %6 = llhd.prb %clk2_1 : i1
      llhd.wait (%2, %3 : i1, i1), ^bb2
    ^bb2:  // pred: ^bb1
      %7 = llhd.prb %clk_0 : i1
      %8 = comb.xor bin %5, %true : i1
      %9 = comb.and bin %8, %7 : i1
      %10 = llhd.prb %clk2_1 : i1
      %11 = comb.xor bin %6, %true : i1
      %12 = comb.and bin %11, %10 : i1
      %13 = comb.or bin %9, %12 : i1
      cf.cond_br %13, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %14 = llhd.prb %count : i4
      %15 = llhd.prb %step_2 : i4
      %16 = comb.add %14, %15 : i4
      llhd.drv %count, %16 after %1 : i4
      cf.br ^bb1
    }
    llhd.drv %clk_0, %clk after %0 : i1
    llhd.drv %clk2_1, %clk2 after %0 : i1
    llhd.drv %step_2, %step after %0 : i4
    %4 = llhd.prb %count : i4
    hw.output %4 : i4
  }
}
