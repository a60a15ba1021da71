// An initial block sets the start values of registers that a clocked block then updates.
module {
  hw.module @start_values_from_initial_block(in %clk : i1, in %flip : i1, in %amount : i3, out upward : i1, out level : i8) {
    %c0_i5 = hw.constant 0 : i5
    %0 = llhd.constant_time <0ns, 1d, 0e>
    %1 = llhd.constant_time <0ns, 0d, 1e>
    %c0_i8 = hw.constant 0 : i8
    %c0_i3 = hw.constant 0 : i3
    %c100_i8 = hw.constant 100 : i8
    %true = hw.constant true
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %2 = llhd.prb %clk_0 : i1
    %flip_1 = llhd.sig name "flip" %false : i1
    %amount_2 = llhd.sig name "amount" %c0_i3 : i3
    %upward = llhd.sig %false : i1
    %level = llhd.sig %c0_i8 : i8
    llhd.process {
      llhd.drv %upward, %true after %1 : i1
      llhd.drv %level, %c100_i8 after %1 : i8
      llhd.halt
    }
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 3 preds: ^bb0, ^bb2, ^bb5
      %5 = llhd.prb %clk_0 : i1
      llhd.wait (%2 : i1), ^bb2
    ^bb2:  // pred: ^bb1
      %6 = llhd.prb %clk_0 : i1
      %7 = comb.xor bin %5, %true : i1
      %8 = comb.and bin %7, %6 : i1
      cf.cond_br %8, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %9 = llhd.prb %flip_1 : i1
      cf.cond_br %9, ^bb4, ^bb5
    ^bb4:  // pred: ^bb3
      %10 = llhd.prb %upward : i1
      %11 = comb.xor %10, %true : i1
      llhd.drv %upward, %11 after %0 : i1
      cf.br ^bb5
    ^bb5:  // 2 preds: ^bb3, ^bb4
      %12 = llhd.prb %upward : i1
      %13 = llhd.prb %level : i8
      %14 = llhd.prb %amount_2 : i3
      %15 = comb.concat %c0_i5, %14 : i5, i3
      %16 = comb.add %13, %15 : i8
      %17 = comb.sub %13, %15 : i8
      %18 = comb.mux %12, %16, %17 : i8
      llhd.drv %level, %18 after %0 : i8
      cf.br ^bb1
    }
    llhd.drv %clk_0, %clk after %1 : i1
    llhd.drv %flip_1, %flip after %1 : i1
    llhd.drv %amount_2, %amount after %1 : i3
    %3 = llhd.prb %upward : i1
    %4 = llhd.prb %level : i8
    hw.output %3, %4 : i1, i8
  }
}
