// A register gets a start value from an initial block and is assigned several times in one clocked block.
module {
  hw.module @one_driver_with_start_value(in %clk : i1, in %clear : i1, in %en : i1, out full : i1) {
    %c-1_i4 = hw.constant -1 : i4
    %c0_i2 = hw.constant 0 : i2
    %0 = llhd.constant_time <0ns, 1d, 0e>
    %true = hw.constant true
    %1 = llhd.constant_time <0ns, 0d, 1e>
    %c0_i4 = hw.constant 0 : i4
    %c0_i3 = hw.constant 0 : i3
    %c1_i4 = hw.constant 1 : i4
    %c-7_i4 = hw.constant -7 : i4
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %2 = llhd.prb %clk_0 : i1
    %clear_1 = llhd.sig name "clear" %false : i1
    %en_2 = llhd.sig name "en" %false : i1
    %count = llhd.sig %c0_i4 : i4
    llhd.process {
      llhd.drv %count, %c-7_i4 after %1 : i4
      llhd.halt
    }
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 4 preds: ^bb0, ^bb2, ^bb5, ^bb6
      %5 = llhd.prb %clk_0 : i1
      llhd.wait (%2 : i1), ^bb2
    ^bb2:  // pred: ^bb1
      %6 = llhd.prb %clk_0 : i1
      %7 = comb.xor bin %5, %true : i1
      %8 = comb.and bin %7, %6 : i1
      cf.cond_br %8, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %9 = llhd.prb %en_2 : i1
      cf.cond_br %9, ^bb4, ^bb5
    ^bb4:  // pred: ^bb3
      %10 = llhd.prb %count : i4
      %11 = comb.add %10, %c1_i4 : i4
      llhd.drv %count, %11 after %0 : i4
      cf.br ^bb5
    ^bb5:  // 2 preds: ^bb3, ^bb4
      %12 = llhd.prb %clear_1 : i1
      cf.cond_br %12, ^bb6, ^bb1
    ^bb6:  // pred: ^bb5
      %13 = llhd.sig.extract %count from %c0_i2 : <i4> -> <i3>
      llhd.drv %13, %c0_i3 after %0 : i3
      cf.br ^bb1
    }
    %3 = llhd.prb %count : i4
    %4 = comb.icmp eq %3, %c-1_i4 : i4
    llhd.drv %clk_0, %clk after %1 : i1
    llhd.drv %clear_1, %clear after %1 : i1
    llhd.drv %en_2, %en after %1 : i1
    hw.output %4 : i1
  }
}
