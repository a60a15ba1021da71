// One active-low net is an asynchronous reset in one child and a synchronous reset in another.
module {
  hw.module private @asynchronous_stage(in %clk : i1, in %rst_n : i1, in %d : i4, out q : i4) {
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %1 = llhd.constant_time <0ns, 1d, 0e>
    %true = hw.constant true
    %c0_i4 = hw.constant 0 : i4
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %2 = llhd.prb %clk_0 : i1
    %rst_n_1 = llhd.sig name "rst_n" %false : i1
    %3 = llhd.prb %rst_n_1 : i1
    %d_2 = llhd.sig name "d" %c0_i4 : i4
    %q = llhd.sig %c0_i4 : i4
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 4 preds: ^bb0, ^bb2, ^bb4, ^bb5
      %5 = llhd.prb %clk_0 : i1
      %6 = llhd.prb %rst_n_1 : i1
      llhd.wait (%2, %3 : i1, i1), ^bb2
    ^bb2:  // pred: ^bb1
      %7 = llhd.prb %clk_0 : i1
      %8 = comb.xor bin %5, %true : i1
      %9 = comb.and bin %8, %7 : i1
      %10 = llhd.prb %rst_n_1 : i1
      %11 = comb.xor bin %10, %true : i1
      %12 = comb.and bin %6, %11 : i1
      %13 = comb.or bin %9, %12 : i1
      cf.cond_br %13, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %14 = llhd.prb %rst_n_1 : i1
      %15 = comb.xor %14, %true : i1
      cf.cond_br %15, ^bb4, ^bb5
    ^bb4:  // pred: ^bb3
      llhd.drv %q, %c0_i4 after %1 : i4
      cf.br ^bb1
    ^bb5:  // pred: ^bb3
      %16 = llhd.prb %d_2 : i4
      llhd.drv %q, %16 after %1 : i4
      cf.br ^bb1
    }
    llhd.drv %clk_0, %clk after %0 : i1
    llhd.drv %rst_n_1, %rst_n after %0 : i1
    llhd.drv %d_2, %d after %0 : i4
    %4 = llhd.prb %q : i4
    hw.output %4 : i4
  }
  hw.module private @synchronous_stage(in %clk : i1, in %rst_n : i1, in %d : i4, out q : i4) {
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %1 = llhd.constant_time <0ns, 1d, 0e>
    %true = hw.constant true
    %c0_i4 = hw.constant 0 : i4
    %c5_i4 = hw.constant 5 : i4
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %2 = llhd.prb %clk_0 : i1
    %rst_n_1 = llhd.sig name "rst_n" %false : i1
    %d_2 = llhd.sig name "d" %c0_i4 : i4
    %q = llhd.sig %c0_i4 : i4
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 4 preds: ^bb0, ^bb2, ^bb4, ^bb5
      %4 = llhd.prb %clk_0 : i1
      llhd.wait (%2 : i1), ^bb2
    ^bb2:  // pred: ^bb1
      %5 = llhd.prb %clk_0 : i1
      %6 = comb.xor bin %4, %true : i1
      %7 = comb.and bin %6, %5 : i1
      cf.cond_br %7, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %8 = llhd.prb %rst_n_1 : i1
      %9 = comb.xor %8, %true : i1
      cf.cond_br %9, ^bb4, ^bb5
    ^bb4:  // pred: ^bb3
      llhd.drv %q, %c5_i4 after %1 : i4
      cf.br ^bb1
    ^bb5:  // pred: ^bb3
      %10 = llhd.prb %d_2 : i4
      llhd.drv %q, %10 after %1 : i4
      cf.br ^bb1
    }
    llhd.drv %clk_0, %clk after %0 : i1
    llhd.drv %rst_n_1, %rst_n after %0 : i1
    llhd.drv %d_2, %d after %0 : i4
    %3 = llhd.prb %q : i4
    hw.output %3 : i4
  }
  hw.module @reset_used_both_ways_in_children(in %clk : i1, in %rst_n : i1, in %d : i4, out q : i4) {
    %first.q = hw.instance "first" @asynchronous_stage(clk: %clk: i1, rst_n: %rst_n: i1, d: %d: i4) -> (q: i4) {sv.namehint = "between"}
    %second.q = hw.instance "second" @synchronous_stage(clk: %clk: i1, rst_n: %rst_n: i1, d: %first.q: i4) -> (q: i4)
    hw.output %second.q : i4
  }
}
