// Indices that would pass the end of an array are used only under conditions that exclude those values.
module {
  hw.module @indices_guarded_by_conditions(in %clk : i1, in %tap : i3, in %d : i4, out y : i4) {
    %c-1_i32 = hw.constant -1 : i32
    %c6_i32 = hw.constant 6 : i32
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %1 = llhd.constant_time <0ns, 1d, 0e>
    %c-1_i3 = hw.constant -1 : i3
    %c0_i29 = hw.constant 0 : i29
    %true = hw.constant true
    %2 = hw.aggregate_constant [0 : i4, 0 : i4, 0 : i4, 0 : i4, 0 : i4] : !hw.array<5xi4>
    %c0_i4 = hw.constant 0 : i4
    %c0_i3 = hw.constant 0 : i3
    %c-3_i3 = hw.constant -3 : i3
    %c1_i32 = hw.constant 1 : i32
    %c5_i32 = hw.constant 5 : i32
    %c0_i32 = hw.constant 0 : i32
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %3 = llhd.prb %clk_0 : i1
    %tap_1 = llhd.sig name "tap" %c0_i3 : i3
    %d_2 = llhd.sig name "d" %c0_i4 : i4
    %y = llhd.sig %c0_i4 : i4
    %stages = llhd.sig %2 : !hw.array<5xi4>
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 4 preds: ^bb0, ^bb2, ^bb9, ^bb10
      %5 = llhd.prb %clk_0 : i1
      llhd.wait (%3 : i1), ^bb2
    ^bb2:  // pred: ^bb1
      %6 = llhd.prb %clk_0 : i1
      %7 = comb.xor bin %5, %true : i1
      %8 = comb.and bin %7, %6 : i1
      cf.cond_br %8, ^bb3(%c0_i32 : i32), ^bb1
    ^bb3(%9: i32 loc("design.sv":11:14 to :15)):  // 2 preds: ^bb2, ^bb8
      %10 = comb.icmp slt %9, %c6_i32 : i32
      cf.cond_br %10, ^bb4, ^bb9
    ^bb4:  // pred: ^bb3
      %11 = comb.icmp eq %9, %c0_i32 : i32
      cf.cond_br %11, ^bb5, ^bb6
    ^bb5:  // pred: ^bb4
      %12 = comb.extract %9 from 3 : (i32) -> i29
      %13 = comb.icmp eq %12, %c0_i29 : i29
      %14 = comb.extract %9 from 0 : (i32) -> i3
      %15 = comb.mux %13, %14, %c-1_i3 : i3
      %16 = llhd.sig.array_get %stages[%15] : <!hw.array<5xi4>>
      %17 = llhd.prb %d_2 : i4
      llhd.drv %16, %17 after %1 : i4
      cf.br ^bb8
    ^bb6:  // pred: ^bb4
      %18 = comb.icmp slt %9, %c5_i32 : i32
      cf.cond_br %18, ^bb7, ^bb8
    ^bb7:  // pred: ^bb6
      %19 = comb.extract %9 from 3 : (i32) -> i29
      %20 = comb.icmp eq %19, %c0_i29 : i29
      %21 = comb.extract %9 from 0 : (i32) -> i3
      %22 = comb.mux %20, %21, %c-1_i3 : i3
      %23 = llhd.sig.array_get %stages[%22] : <!hw.array<5xi4>>
      %24 = llhd.prb %stages : !hw.array<5xi4>
      %25 = comb.add %9, %c-1_i32 : i32
      %26 = comb.extract %25 from 3 : (i32) -> i29
      %27 = comb.icmp eq %26, %c0_i29 : i29
      %28 = comb.extract %25 from 0 : (i32) -> i3
      %29 = comb.mux %27, %28, %c-1_i3 : i3
      %30 = hw.array_get %24[%29] : !hw.array<5xi4>, i3
      llhd.drv %23, %30 after %1 : i4
      cf.br ^bb8
    ^bb8:  // 3 preds: ^bb5, ^bb6, ^bb7
      %31 = comb.add %9, %c1_i32 : i32
      cf.br ^bb3(%31 : i32)
    ^bb9:  // pred: ^bb3
      %32 = llhd.prb %tap_1 : i3
      %33 = comb.icmp ult %32, %c-3_i3 : i3
      cf.cond_br %33, ^bb10, ^bb1
    ^bb10:  // pred: ^bb9
      %34 = llhd.prb %stages : !hw.array<5xi4>
      %35 = llhd.prb %tap_1 : i3
      %36 = hw.array_get %34[%35] : !hw.array<5xi4>, i3
      llhd.drv %y, %36 after %1 : i4
      cf.br ^bb1
    }
    llhd.drv %clk_0, %clk after %0 : i1
    llhd.drv %tap_1, %tap after %0 : i3
    llhd.drv %d_2, %d after %0 : i4
    %4 = llhd.prb %y : i4
    hw.output %4 : i4
  }
}
