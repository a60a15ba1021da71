// A clocked loop stops one element short, and the element that it never writes is read.
module {
  hw.module @loop_misses_last_element(in %clk : i1, in %d : i4, out y : i4) {
    %c-1_i32 = hw.constant -1 : i32
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %c-2_i2 = hw.constant -2 : i2
    %c-1_i2 = hw.constant -1 : i2
    %c0_i30 = hw.constant 0 : i30
    %1 = llhd.constant_time <0ns, 1d, 0e>
    %c0_i2 = hw.constant 0 : i2
    %true = hw.constant true
    %2 = hw.aggregate_constant [0 : i4, 0 : i4, 0 : i4, 0 : i4] : !hw.array<4xi4>
    %c0_i4 = hw.constant 0 : i4
    %c3_i32 = hw.constant 3 : i32
    %c1_i32 = hw.constant 1 : i32
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %3 = llhd.prb %clk_0 : i1
    %d_1 = llhd.sig name "d" %c0_i4 : i4
    %stages = llhd.sig %2 : !hw.array<4xi4>
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 3 preds: ^bb0, ^bb2, ^bb4
      %8 = llhd.prb %clk_0 : i1
      llhd.wait (%3 : i1), ^bb2
    ^bb2:  // pred: ^bb1
      %9 = llhd.prb %clk_0 : i1
      %10 = comb.xor bin %8, %true : i1
      %11 = comb.and bin %10, %9 : i1
      cf.cond_br %11, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %12 = llhd.sig.array_get %stages[%c0_i2] : <!hw.array<4xi4>>
      %13 = llhd.prb %d_1 : i4
      llhd.drv %12, %13 after %1 : i4
      cf.br ^bb4(%c1_i32 : i32)
    ^bb4(%14: i32 loc("design.sv":11:14 to :15)):  // 2 preds: ^bb3, ^bb5
      %15 = comb.icmp slt %14, %c3_i32 : i32
      cf.cond_br %15, ^bb5, ^bb1
    ^bb5:  // pred: ^bb4
      %16 = comb.extract %14 from 2 : (i32) -> i30
      %17 = comb.icmp eq %16, %c0_i30 : i30
      %18 = comb.extract %14 from 0 : (i32) -> i2
      %19 = comb.mux %17, %18, %c-1_i2 : i2
      %20 = llhd.sig.array_get %stages[%19] : <!hw.array<4xi4>>
      %21 = llhd.prb %stages : !hw.array<4xi4>
      %22 = comb.add %14, %c-1_i32 : i32
      %23 = comb.extract %22 from 2 : (i32) -> i30
      %24 = comb.icmp eq %23, %c0_i30 : i30
      %25 = comb.extract %22 from 0 : (i32) -> i2
      %26 = comb.mux %24, %25, %c-1_i2 : i2
      %27 = hw.array_get %21[%26] : !hw.array<4xi4>, i2
      llhd.drv %20, %27 after %1 : i4
      %28 = comb.add %14, %c1_i32 : i32
      cf.br ^bb4(%28 : i32)
    }
    %4 = llhd.prb %stages : !hw.array<4xi4>
    %5 = hw.array_get %4[%c-2_i2] : !hw.array<4xi4>, i2
    %6 = hw.array_get %4[%c-1_i2] : !hw.array<4xi4>, i2
    %7 = comb.xor %5, %6 : i4
    llhd.drv %clk_0, %clk after %0 : i1
    llhd.drv %d_1, %d after %0 : i4
    hw.output %7 : i4
  }
}
