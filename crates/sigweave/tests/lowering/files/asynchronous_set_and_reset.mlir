// A register has both an asynchronous reset and an asynchronous set, with the set masked during reset.
module {
  hw.module @asynchronous_set_and_reset(in %clk : i1, in %rst : i1, in %set : i1, in %en : i1, in %d : i4, out q : i4) {
    %0 = llhd.constant_time <0ns, 1d, 0e>
    %1 = llhd.constant_time <0ns, 0d, 1e>
    %true = hw.constant true
    %c0_i4 = hw.constant 0 : i4
    %c5_i4 = hw.constant 5 : i4
    %c3_i4 = hw.constant 3 : i4
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %2 = llhd.prb %clk_0 : i1
    %rst_1 = llhd.sig name "rst" %false : i1
    %3 = llhd.prb %rst_1 : i1
    %en_2 = llhd.sig name "en" %false : i1
    %d_3 = llhd.sig name "d" %c0_i4 : i4
    %q = llhd.sig %c0_i4 : i4
    %preset = llhd.sig %false : i1
    %4 = llhd.prb %preset : i1
    %5 = comb.xor %3, %true : i1
    %6 = comb.and %set, %5 : i1
    llhd.drv %preset, %6 after %1 : i1
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 6 preds: ^bb0, ^bb2, ^bb4, ^bb6, ^bb7, ^bb8
      %8 = llhd.prb %clk_0 : i1
      %9 = llhd.prb %rst_1 : i1
      %10 = llhd.prb %preset : i1
      llhd.wait (%2, %3, %4 : i1, i1, i1), ^bb2
    ^bb2:  // pred: ^bb1
      %11 = llhd.prb %clk_0 : i1
      %12 = comb.xor bin %8, %true : i1
      %13 = comb.and bin %12, %11 : i1
      %14 = llhd.prb %rst_1 : i1
      %15 = comb.xor bin %9, %true : i1
      %16 = comb.and bin %15, %14 : i1
      %17 = llhd.prb %preset : i1
      %18 = comb.xor bin %10, %true : i1
      %19 = comb.and bin %18, %17 : i1
      %20 = comb.or bin %13, %16, %19 : i1
      cf.cond_br %20, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %21 = llhd.prb %rst_1 : i1
      cf.cond_br %21, ^bb4, ^bb5
    ^bb4:  // pred: ^bb3
      llhd.drv %q, %c3_i4 after %0 : i4
      cf.br ^bb1
    ^bb5:  // pred: ^bb3
      %22 = llhd.prb %preset : i1
      cf.cond_br %22, ^bb6, ^bb7
    ^bb6:  // pred: ^bb5
      llhd.drv %q, %c5_i4 after %0 : i4
      cf.br ^bb1
    ^bb7:  // pred: ^bb5
      %23 = llhd.prb %en_2 : i1
      cf.cond_br %23, ^bb8, ^bb1
    ^bb8:  // pred: ^bb7
      %24 = llhd.prb %q : i4
      %25 = llhd.prb %d_3 : i4
      %26 = comb.add %24, %25 : i4
      llhd.drv %q, %26 after %0 : i4
      cf.br ^bb1
    }
    llhd.drv %clk_0, %clk after %1 : i1
    llhd.drv %rst_1, %rst after %1 : i1
    llhd.drv %en_2, %en after %1 : i1
    llhd.drv %d_3, %d after %1 : i4
    %7 = llhd.prb %q : i4
    hw.output %7 : i4
  }
}
