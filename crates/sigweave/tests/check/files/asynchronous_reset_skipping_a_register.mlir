// A block with an asynchronous reset also holds a register that the reset only stops from loading.
module {
  hw.module @asynchronous_reset_skipping_a_register(in %clk : i1, in %rst : i1, in %d : i4, out valid : i1, out data : i4) {
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %1 = llhd.constant_time <0ns, 1d, 0e>
    %c0_i4 = hw.constant 0 : i4
    %true = hw.constant true
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %2 = llhd.prb %clk_0 : i1
    %rst_1 = llhd.sig name "rst" %false : i1
    %3 = llhd.prb %rst_1 : i1
    %d_2 = llhd.sig name "d" %c0_i4 : i4
    %valid = llhd.sig %false : i1
    %data = llhd.sig %c0_i4 : i4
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
      llhd.drv %valid, %false after %1 : i1
      cf.br ^bb1
    ^bb5:  // pred: ^bb3
      llhd.drv %valid, %true after %1 : i1
      %16 = llhd.prb %d_2 : i4
      llhd.drv %data, %16 after %1 : i4
      cf.br ^bb1
    }
    llhd.drv %clk_0, %clk after %0 : i1
    llhd.drv %rst_1, %rst after %0 : i1
    llhd.drv %d_2, %d after %0 : i4
    %4 = llhd.prb %valid : i1
    %5 = llhd.prb %data : i4
    hw.output %4, %5 : i1, i4
  }
}
