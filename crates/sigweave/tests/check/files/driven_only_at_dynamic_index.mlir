// An array is only ever written and read at run-time indices, which reach every element.
module {
  hw.module @driven_only_at_dynamic_index(in %clk : i1, in %target : i2, in %source : i2, in %d : i4, out y : i4) {
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %1 = llhd.constant_time <0ns, 1d, 0e>
    %true = hw.constant true
    %2 = hw.aggregate_constant [0 : i4, 0 : i4, 0 : i4, 0 : i4] : !hw.array<4xi4>
    %c0_i4 = hw.constant 0 : i4
    %c0_i2 = hw.constant 0 : i2
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %3 = llhd.prb %clk_0 : i1
    %target_1 = llhd.sig name "target" %c0_i2 : i2
    %d_2 = llhd.sig name "d" %c0_i4 : i4
    %words = llhd.sig %2 : !hw.array<4xi4>
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 3 preds: ^bb0, ^bb2, ^bb3
      %6 = llhd.prb %clk_0 : i1
      llhd.wait (%3 : i1), ^bb2
    ^bb2:  // pred: ^bb1
      %7 = llhd.prb %clk_0 : i1
      %8 = comb.xor bin %6, %true : i1
      %9 = comb.and bin %8, %7 : i1
      cf.cond_br %9, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %10 = llhd.prb %target_1 : i2
      %11 = llhd.sig.array_get %words[%10] : <!hw.array<4xi4>>
      %12 = llhd.prb %d_2 : i4
      llhd.drv %11, %12 after %1 : i4
      cf.br ^bb1
    }
    %4 = llhd.prb %words : !hw.array<4xi4>
    %5 = hw.array_get %4[%source] : !hw.array<4xi4>, i2
    llhd.drv %clk_0, %clk after %0 : i1
    llhd.drv %target_1, %target after %0 : i2
    llhd.drv %d_2, %d after %0 : i4
    hw.output %5 : i4
  }
}
