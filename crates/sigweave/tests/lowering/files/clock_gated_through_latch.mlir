// A latch that is open while the clock is low holds the enable of a gated clock.
module {
  hw.module private @clock_gate(in %clk : i1, in %en : i1, out gated : i1) {
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %true = hw.constant true
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %en_1 = llhd.sig name "en" %false : i1
    %open = llhd.sig %false : i1
    %1 = llhd.prb %clk_0 : i1
    %2 = llhd.prb %en_1 : i1
    %3 = llhd.prb %open : i1
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 2 preds: ^bb0, ^bb3
      %5 = llhd.prb %clk_0 : i1
      %6 = comb.xor %5, %true : i1
      cf.cond_br %6, ^bb2, ^bb3
    ^bb2:  // pred: ^bb1
      %7 = llhd.prb %en_1 : i1
      llhd.drv %open, %7 after %0 : i1
      cf.br ^bb3
    ^bb3:  // 2 preds: ^bb1, ^bb2
      llhd.wait (%1, %2, %3 : i1, i1, i1), ^bb1
    }
    %4 = comb.and %1, %3 : i1
    llhd.drv %clk_0, %clk after %0 : i1
    llhd.drv %en_1, %en after %0 : i1
    hw.output %4 : i1
  }
  hw.module @clock_gated_through_latch(in %clk : i1, in %rst_n : i1, in %en : i1, in %d : i5, out total : i5) {
    %0 = llhd.constant_time <0ns, 1d, 0e>
    %true = hw.constant true
    %1 = llhd.constant_time <0ns, 0d, 1e>
    %c0_i5 = hw.constant 0 : i5
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %2 = llhd.prb %clk_0 : i1
    %rst_n_1 = llhd.sig name "rst_n" %false : i1
    %3 = llhd.prb %rst_n_1 : i1
    %en_2 = llhd.sig name "en" %false : i1
    %d_3 = llhd.sig name "d" %c0_i5 : i5
    %total = llhd.sig %c0_i5 : i5
    %gated = llhd.sig %false : i1
    %4 = llhd.prb %gated : i1
    %armed = llhd.sig %false : i1
    %5 = llhd.prb %armed : i1
    %gate.gated = hw.instance "gate" @clock_gate(clk: %2: i1, en: %5: i1) -> (gated: i1)
    llhd.drv %gated, %gate.gated after %1 : i1
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 3 preds: ^bb0, ^bb2, ^bb3
      %7 = llhd.prb %clk_0 : i1
      llhd.wait (%2 : i1), ^bb2
    ^bb2:  // pred: ^bb1
      %8 = llhd.prb %clk_0 : i1
      %9 = comb.xor bin %7, %true : i1
      %10 = comb.and bin %9, %8 : i1
      cf.cond_br %10, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %11 = llhd.prb %en_2 : i1
      llhd.drv %armed, %11 after %0 : i1
      cf.br ^bb1
    }
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 4 preds: ^bb0, ^bb2, ^bb4, ^bb5
      %7 = llhd.prb %gated : i1
      %8 = llhd.prb %rst_n_1 : i1
      llhd.wait (%4, %3 : i1, i1), ^bb2
    ^bb2:  // pred: ^bb1
      %9 = llhd.prb %gated : i1
      %10 = comb.xor bin %7, %true : i1
      %11 = comb.and bin %10, %9 : i1
      %12 = llhd.prb %rst_n_1 : i1
      %13 = comb.xor bin %12, %true : i1
      %14 = comb.and bin %8, %13 : i1
      %15 = comb.or bin %11, %14 : i1
      cf.cond_br %15, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %16 = llhd.prb %rst_n_1 : i1
      %17 = comb.xor %16, %true : i1
      cf.cond_br %17, ^bb4, ^bb5
    ^bb4:  // pred: ^bb3
      llhd.drv %total, %c0_i5 after %0 : i5
      cf.br ^bb1
    ^bb5:  // pred: ^bb3
      %18 = llhd.prb %total : i5
      %19 = llhd.prb %d_3 : i5
      %20 = comb.add %18, %19 : i5
      llhd.drv %total, %20 after %0 : i5
      cf.br ^bb1
    }
    llhd.drv %clk_0, %clk after %1 : i1
    llhd.drv %rst_n_1, %rst_n after %1 : i1
    llhd.drv %en_2, %en after %1 : i1
    llhd.drv %d_3, %d after %1 : i5
    %6 = llhd.prb %total : i5
    hw.output %6 : i5
  }
}
