// A child has two clock ports with logic between their registers, and both ports carry the same clock.
module {
  hw.module private @two_clock_counter(in %clk : i1, in %clk2 : i1, in %start : i1, out count : i4) {
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %1 = llhd.constant_time <0ns, 1d, 0e>
    %true = hw.constant true
    %c0_i4 = hw.constant 0 : i4
    %c1_i4 = hw.constant 1 : i4
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %2 = llhd.prb %clk_0 : i1
    %clk2_1 = llhd.sig name "clk2" %false : i1
    %3 = llhd.prb %clk2_1 : i1
    %start_2 = llhd.sig name "start" %false : i1
    %count = llhd.sig %c0_i4 : i4
    %request = llhd.sig %false : i1
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 3 preds: ^bb0, ^bb2, ^bb3
      %5 = llhd.prb %clk_0 : i1
      llhd.wait (%2 : i1), ^bb2
    ^bb2:  // pred: ^bb1
      %6 = llhd.prb %clk_0 : i1
      %7 = comb.xor bin %5, %true : i1
      %8 = comb.and bin %7, %6 : i1
      cf.cond_br %8, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %9 = llhd.prb %start_2 : i1
      llhd.drv %request, %9 after %1 : i1
      cf.br ^bb1
    }
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 4 preds: ^bb0, ^bb2, ^bb3, ^bb4
      %5 = llhd.prb %clk2_1 : i1
      llhd.wait (%3 : i1), ^bb2
    ^bb2:  // pred: ^bb1
      %6 = llhd.prb %clk2_1 : i1
      %7 = comb.xor bin %5, %true : i1
      %8 = comb.and bin %7, %6 : i1
      cf.cond_br %8, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %9 = llhd.prb %request : i1
      cf.cond_br %9, ^bb4, ^bb1
    ^bb4:  // pred: ^bb3
      %10 = llhd.prb %count : i4
      %11 = comb.add %10, %c1_i4 : i4
      llhd.drv %count, %11 after %1 : i4
      cf.br ^bb1
    }
    llhd.drv %clk_0, %clk after %0 : i1
    llhd.drv %clk2_1, %clk2 after %0 : i1
    llhd.drv %start_2, %start after %0 : i1
    %4 = llhd.prb %count : i4
    hw.output %4 : i4
  }
  hw.module @one_clock_under_two_names(in %clk : i1, in %start : i1, out count : i4) {
    %counter.count = hw.instance "counter" @two_clock_counter(clk: %clk: i1, clk2: %clk: i1, start: %start: i1) -> (count: i4)
    hw.output %counter.count : i4
  }
}
