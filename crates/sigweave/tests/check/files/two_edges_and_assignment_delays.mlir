// A block waits on two edges, one of them a reset, and its only delays sit inside non-blocking assignments.
module {
  hw.module @two_edges_and_assignment_delays(in %clk : i1, in %rst : i1, in %step : i4, out count : i4) {
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %true = hw.constant true
    %1 = llhd.constant_time <1000000fs, 0d, 0e>
    %c0_i4 = hw.constant 0 : i4
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %2 = llhd.prb %clk_0 : i1
    %rst_1 = llhd.sig name "rst" %false : i1
    %3 = llhd.prb %rst_1 : i1
    %step_2 = llhd.sig name "step" %c0_i4 : i4
    %count = llhd.sig %c0_i4 : i4
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 4 preds: ^bb0, ^bb2, ^bb4, ^bb5
      %5 = llhd.prb %rst_1 : i1
      %6 = llhd.prb %clk_0 : i1
      llhd.wait (%3, %2 : i1, i1), ^bb2
    ^bb2:  // pred: ^bb1
      %7 = llhd.prb %rst_1 : i1
      %8 = comb.xor bin %5, %true : i1
      %9 = comb.and bin %8, %7 : i1
      %10 = llhd.prb %clk_0 : i1
      %11 = comb.xor bin %6, %true : i1
      %12 = comb.and bin %11, %10 : i1
      %13 = comb.or bin %9, %12 : i1
      cf.cond_br %13, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %14 = llhd.prb %rst_1 : i1
      cf.cond_br %14, ^bb4, ^bb5
    ^bb4:  // pred: ^bb3
      llhd.drv %count, %c0_i4 after %1 : i4
      cf.br ^bb1
    ^bb5:  // pred: ^bb3
      %15 = llhd.prb %count : i4
      %16 = llhd.prb %step_2 : i4
      %17 = comb.add %15, %16 : i4
      llhd.drv %count, %17 after %1 : i4
      cf.br ^bb1
    }
    llhd.drv %clk_0, %clk after %0 : i1
    llhd.drv %rst_1, %rst after %0 : i1
    llhd.drv %step_2, %step after %0 : i4
    %4 = llhd.prb %count : i4
    hw.output %4 : i4
  }
}
