// One register is assigned only in the asynchronous reset branch and holds its value on every clock edge.
module {
  hw.module @register_set_only_by_reset(in %clk : i1, in %rst_n : i1, in %d : i6, out key : i6, out coded : i6) {
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %1 = llhd.constant_time <0ns, 1d, 0e>
    %true = hw.constant true
    %c0_i6 = hw.constant 0 : i6
    %c-19_i6 = hw.constant -19 : i6
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %2 = llhd.prb %clk_0 : i1
    %rst_n_1 = llhd.sig name "rst_n" %false : i1
    %3 = llhd.prb %rst_n_1 : i1
    %d_2 = llhd.sig name "d" %c0_i6 : i6
    %key = llhd.sig %c0_i6 : i6
    %coded = llhd.sig %c0_i6 : i6
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 4 preds: ^bb0, ^bb2, ^bb3, ^bb4
      %6 = llhd.prb %clk_0 : i1
      %7 = llhd.prb %rst_n_1 : i1
      llhd.wait (%2, %3 : i1, i1), ^bb2
    ^bb2:  // pred: ^bb1
      %8 = llhd.prb %clk_0 : i1
      %9 = comb.xor bin %6, %true : i1
      %10 = comb.and bin %9, %8 : i1
      %11 = llhd.prb %rst_n_1 : i1
      %12 = comb.xor bin %11, %true : i1
      %13 = comb.and bin %7, %12 : i1
      %14 = comb.or bin %10, %13 : i1
      cf.cond_br %14, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %15 = llhd.prb %rst_n_1 : i1
      %16 = comb.xor %15, %true : i1
      cf.cond_br %16, ^bb4, ^bb1
    ^bb4:  // pred: ^bb3
      llhd.drv %key, %c-19_i6 after %1 : i6
      cf.br ^bb1
    }
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 4 preds: ^bb0, ^bb2, ^bb4, ^bb5
      %6 = llhd.prb %clk_0 : i1
      %7 = llhd.prb %rst_n_1 : i1
      llhd.wait (%2, %3 : i1, i1), ^bb2
    ^bb2:  // pred: ^bb1
      %8 = llhd.prb %clk_0 : i1
      %9 = comb.xor bin %6, %true : i1
      %10 = comb.and bin %9, %8 : i1
      %11 = llhd.prb %rst_n_1 : i1
      %12 = comb.xor bin %11, %true : i1
      %13 = comb.and bin %7, %12 : i1
      %14 = comb.or bin %10, %13 : i1
      cf.cond_br %14, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %15 = llhd.prb %rst_n_1 : i1
      %16 = comb.xor %15, %true : i1
      cf.cond_br %16, ^bb4, ^bb5
    ^bb4:  // pred: ^bb3
      llhd.drv %coded, %c0_i6 after %1 : i6
      cf.br ^bb1
    ^bb5:  // pred: ^bb3
      %17 = llhd.prb %coded : i6
      %18 = llhd.prb %d_2 : i6
      %19 = comb.add %17, %18 : i6
      %20 = llhd.prb %key : i6
      %21 = comb.xor %19, %20 : i6
      llhd.drv %coded, %21 after %1 : i6
      cf.br ^bb1
    }
    llhd.drv %clk_0, %clk after %0 : i1
    llhd.drv %rst_n_1, %rst_n after %0 : i1
    llhd.drv %d_2, %d after %0 : i6
    %4 = llhd.prb %key : i6
    %5 = llhd.prb %coded : i6
    hw.output %4, %5 : i6, i6
  }
}
