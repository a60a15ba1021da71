// A crossing passes through two stages that are bits of one shift register with a reset.
module {
  hw.module @crossing_with_two_stages(in %clk : i1, in %clk2 : i1, in %rst_n : i1, in %start : i1, out count : i4) {
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %1 = llhd.constant_time <0ns, 1d, 0e>
    %true = hw.constant true
    %c0_i4 = hw.constant 0 : i4
    %c1_i4 = hw.constant 1 : i4
    %c0_i3 = hw.constant 0 : i3
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %2 = llhd.prb %clk_0 : i1
    %clk2_1 = llhd.sig name "clk2" %false : i1
    %3 = llhd.prb %clk2_1 : i1
    %rst_n_2 = llhd.sig name "rst_n" %false : i1
    %4 = llhd.prb %rst_n_2 : i1
    %start_3 = llhd.sig name "start" %false : i1
    %count = llhd.sig %c0_i4 : i4
    %request = llhd.sig %false : i1
    %stages = llhd.sig %c0_i3 : i3
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 3 preds: ^bb0, ^bb2, ^bb3
      %6 = llhd.prb %clk_0 : i1
      llhd.wait (%2 : i1), ^bb2
    ^bb2:  // pred: ^bb1
      %7 = llhd.prb %clk_0 : i1
      %8 = comb.xor bin %6, %true : i1
      %9 = comb.and bin %8, %7 : i1
      cf.cond_br %9, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %10 = llhd.prb %start_3 : i1
      llhd.drv %request, %10 after %1 : i1
      cf.br ^bb1
    }
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 4 preds: ^bb0, ^bb2, ^bb4, ^bb5
      %6 = llhd.prb %clk2_1 : i1
      %7 = llhd.prb %rst_n_2 : i1
      llhd.wait (%3, %4 : i1, i1), ^bb2
    ^bb2:  // pred: ^bb1
      %8 = llhd.prb %clk2_1 : i1
      %9 = comb.xor bin %6, %true : i1
      %10 = comb.and bin %9, %8 : i1
      %11 = llhd.prb %rst_n_2 : i1
      %12 = comb.xor bin %11, %true : i1
      %13 = comb.and bin %7, %12 : i1
      %14 = comb.or bin %10, %13 : i1
      cf.cond_br %14, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %15 = llhd.prb %rst_n_2 : i1
      %16 = comb.xor %15, %true : i1
      cf.cond_br %16, ^bb4, ^bb5
    ^bb4:  // pred: ^bb3
      llhd.drv %stages, %c0_i3 after %1 : i3
      cf.br ^bb1
    ^bb5:  // pred: ^bb3
      %17 = llhd.prb %stages : i3
      %18 = comb.extract %17 from 0 : (i3) -> i2
      %19 = llhd.prb %request : i1
      %20 = comb.concat %18, %19 : i2, i1
      llhd.drv %stages, %20 after %1 : i3
      cf.br ^bb1
    }
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 4 preds: ^bb0, ^bb2, ^bb3, ^bb4
      %6 = llhd.prb %clk2_1 : i1
      llhd.wait (%3 : i1), ^bb2
    ^bb2:  // pred: ^bb1
      %7 = llhd.prb %clk2_1 : i1
      %8 = comb.xor bin %6, %true : i1
      %9 = comb.and bin %8, %7 : i1
      cf.cond_br %9, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %10 = llhd.prb %stages : i3
      %11 = comb.extract %10 from 1 : (i3) -> i1
      %12 = comb.extract %10 from 2 : (i3) -> i1
      %13 = comb.xor %12, %true : i1
      %14 = comb.and %11, %13 : i1
      cf.cond_br %14, ^bb4, ^bb1
    ^bb4:  // pred: ^bb3
      %15 = llhd.prb %count : i4
      %16 = comb.add %15, %c1_i4 : i4
      llhd.drv %count, %16 after %1 : i4
      cf.br ^bb1
    }
    llhd.drv %clk_0, %clk after %0 : i1
    llhd.drv %clk2_1, %clk2 after %0 : i1
    llhd.drv %rst_n_2, %rst_n after %0 : i1
    llhd.drv %start_3, %start after %0 : i1
    %5 = llhd.prb %count : i4
    hw.output %5 : i4
  }
}
