// An asynchronous reset loads a counter from another register, which stays still while the reset is active.
module {
  hw.module @asynchronous_load(in %clk : i1, in %rst : i1, in %d : i6, out preset : i6, out count : i6) {
    %c-1_i6 = hw.constant -1 : i6
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %1 = llhd.constant_time <0ns, 1d, 0e>
    %true = hw.constant true
    %c0_i6 = hw.constant 0 : i6
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %2 = llhd.prb %clk_0 : i1
    %rst_1 = llhd.sig name "rst" %false : i1
    %3 = llhd.prb %rst_1 : i1
    %d_2 = llhd.sig name "d" %c0_i6 : i6
    %preset = llhd.sig %c0_i6 : i6
    %count = llhd.sig %c0_i6 : i6
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 4 preds: ^bb0, ^bb2, ^bb3, ^bb4
      %6 = llhd.prb %clk_0 : i1
      llhd.wait (%2 : i1), ^bb2
    ^bb2:  // pred: ^bb1
      %7 = llhd.prb %clk_0 : i1
      %8 = comb.xor bin %6, %true : i1
      %9 = comb.and bin %8, %7 : i1
      cf.cond_br %9, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %10 = llhd.prb %rst_1 : i1
      %11 = comb.xor %10, %true : i1
      cf.cond_br %11, ^bb4, ^bb1
    ^bb4:  // pred: ^bb3
      %12 = llhd.prb %d_2 : i6
      llhd.drv %preset, %12 after %1 : i6
      cf.br ^bb1
    }
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 4 preds: ^bb0, ^bb2, ^bb4, ^bb5
      %6 = llhd.prb %clk_0 : i1
      %7 = llhd.prb %rst_1 : i1
      llhd.wait (%2, %3 : i1, i1), ^bb2
    ^bb2:  // pred: ^bb1
      %8 = llhd.prb %clk_0 : i1
      %9 = comb.xor bin %6, %true : i1
      %10 = comb.and bin %9, %8 : i1
      %11 = llhd.prb %rst_1 : i1
      %12 = comb.xor bin %7, %true : i1
      %13 = comb.and bin %12, %11 : i1
      %14 = comb.or bin %10, %13 : i1
      cf.cond_br %14, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %15 = llhd.prb %rst_1 : i1
      cf.cond_br %15, ^bb4, ^bb5
    ^bb4:  // pred: ^bb3
      %16 = llhd.prb %preset : i6
      llhd.drv %count, %16 after %1 : i6
      cf.br ^bb1
    ^bb5:  // pred: ^bb3
      %17 = llhd.prb %count : i6
      %18 = comb.add %17, %c-1_i6 : i6
      llhd.drv %count, %18 after %1 : i6
      cf.br ^bb1
    }
    llhd.drv %clk_0, %clk after %0 : i1
    llhd.drv %rst_1, %rst after %0 : i1
    llhd.drv %d_2, %d after %0 : i6
    %4 = llhd.prb %preset : i6
    %5 = llhd.prb %count : i6
    hw.output %4, %5 : i6, i6
  }
}
