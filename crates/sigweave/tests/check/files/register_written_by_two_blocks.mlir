// One clocked block clears a register and another one increments it.
module {
  hw.module @register_written_by_two_blocks(in %clk : i1, in %clear : i1, in %en : i1, out full : i1) {
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %c-1_i4 = hw.constant -1 : i4
    %1 = llhd.constant_time <0ns, 1d, 0e>
    %true = hw.constant true
    %c1_i4 = hw.constant 1 : i4
    %c0_i4 = hw.constant 0 : i4
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %2 = llhd.prb %clk_0 : i1
    %clear_1 = llhd.sig name "clear" %false : i1
    %en_2 = llhd.sig name "en" %false : i1
    %count = llhd.sig %c0_i4 : i4
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 4 preds: ^bb0, ^bb2, ^bb3, ^bb4
      %5 = llhd.prb %clk_0 : i1
      llhd.wait (%2 : i1), ^bb2
    ^bb2:  // pred: ^bb1
      %6 = llhd.prb %clk_0 : i1
      %7 = comb.xor bin %5, %true : i1
      %8 = comb.and bin %7, %6 : i1
      cf.cond_br %8, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %9 = llhd.prb %clear_1 : i1
      cf.cond_br %9, ^bb4, ^bb1
    ^bb4:  // pred: ^bb3
      llhd.drv %count, %c0_i4 after %1 : i4
      cf.br ^bb1
    }
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 4 preds: ^bb0, ^bb2, ^bb3, ^bb4
      %5 = llhd.prb %clk_0 : i1
      llhd.wait (%2 : i1), ^bb2
    ^bb2:  // pred: ^bb1
      %6 = llhd.prb %clk_0 : i1
      %7 = comb.xor bin %5, %true : i1
      %8 = comb.and bin %7, %6 : i1
      cf.cond_br %8, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %9 = llhd.prb %en_2 : i1
      cf.cond_br %9, ^bb4, ^bb1
    ^bb4:  // pred: ^bb3
      %10 = llhd.prb %count : i4
      %11 = comb.add %10, %c1_i4 : i4
      llhd.drv %count, %11 after %1 : i4
      cf.br ^bb1
    }
    %3 = llhd.prb %count : i4
    %4 = comb.icmp eq %3, %c-1_i4 : i4
    llhd.drv %clk_0, %clk after %0 : i1
    llhd.drv %clear_1, %clear after %0 : i1
    llhd.drv %en_2, %en after %0 : i1
    hw.output %4 : i1
  }
}
