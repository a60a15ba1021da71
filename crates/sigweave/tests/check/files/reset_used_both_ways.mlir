// One net resets a register asynchronously and another register synchronously.
module {
  hw.module @reset_used_both_ways(in %clk : i1, in %rst : i1, in %d : i4, out first : i4, out second : i4) {
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %1 = llhd.constant_time <0ns, 1d, 0e>
    %true = hw.constant true
    %c0_i4 = hw.constant 0 : i4
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %2 = llhd.prb %clk_0 : i1
    %rst_1 = llhd.sig name "rst" %false : i1
    %3 = llhd.prb %rst_1 : i1
    %d_2 = llhd.sig name "d" %c0_i4 : i4
    %first = llhd.sig %c0_i4 : i4
    %second = llhd.sig %c0_i4 : i4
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
      llhd.drv %first, %c0_i4 after %1 : i4
      cf.br ^bb1
    ^bb5:  // pred: ^bb3
      %16 = llhd.prb %d_2 : i4
      llhd.drv %first, %16 after %1 : i4
      cf.br ^bb1
    }
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 4 preds: ^bb0, ^bb2, ^bb4, ^bb5
      %6 = llhd.prb %clk_0 : i1
      llhd.wait (%2 : i1), ^bb2
    ^bb2:  // pred: ^bb1
      %7 = llhd.prb %clk_0 : i1
      %8 = comb.xor bin %6, %true : i1
      %9 = comb.and bin %8, %7 : i1
      cf.cond_br %9, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %10 = llhd.prb %rst_1 : i1
      cf.cond_br %10, ^bb4, ^bb5
    ^bb4:  // pred: ^bb3
      llhd.drv %second, %c0_i4 after %1 : i4
      cf.br ^bb1
    ^bb5:  // pred: ^bb3
      %11 = llhd.prb %second : i4
      %12 = llhd.prb %first : i4
      %13 = comb.add %11, %12 : i4
      llhd.drv %second, %13 after %1 : i4
      cf.br ^bb1
    }
    llhd.drv %clk_0, %clk after %0 : i1
    llhd.drv %rst_1, %rst after %0 : i1
    llhd.drv %d_2, %d after %0 : i4
    %4 = llhd.prb %first : i4
    %5 = llhd.prb %second : i4
    hw.output %4, %5 : i4, i4
  }
}
