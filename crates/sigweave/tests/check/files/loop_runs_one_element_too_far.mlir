// The last iteration of a loop with constant bounds writes one element past the end of an array.
module {
  hw.module @loop_runs_one_element_too_far(in %clk : i1, in %d : i4, out y : i4) {
    %c-1_i32 = hw.constant -1 : i32
    %c6_i32 = hw.constant 6 : i32
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %c-4_i3 = hw.constant -4 : i3
    %c-1_i3 = hw.constant -1 : i3
    %c0_i29 = hw.constant 0 : i29
    %1 = llhd.constant_time <0ns, 1d, 0e>
    %c0_i3 = hw.constant 0 : i3
    %true = hw.constant true
    %2 = hw.aggregate_constant [0 : i4, 0 : i4, 0 : i4, 0 : i4, 0 : i4] : !hw.array<5xi4>
    %c0_i4 = hw.constant 0 : i4
    %c1_i32 = hw.constant 1 : i32
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %3 = llhd.prb %clk_0 : i1
    %d_1 = llhd.sig name "d" %c0_i4 : i4
    %stages = llhd.sig %2 : !hw.array<5xi4>
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 3 preds: ^bb0, ^bb2, ^bb4
      %6 = llhd.prb %clk_0 : i1
      llhd.wait (%3 : i1), ^bb2
    ^bb2:  // pred: ^bb1
      %7 = llhd.prb %clk_0 : i1
      %8 = comb.xor bin %6, %true : i1
      %9 = comb.and bin %8, %7 : i1
      cf.cond_br %9, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %10 = llhd.sig.array_get %stages[%c0_i3] : <!hw.array<5xi4>>
      %11 = llhd.prb %d_1 : i4
      llhd.drv %10, %11 after %1 : i4
      cf.br ^bb4(%c1_i32 : i32)
    ^bb4(%12: i32 loc("design.sv":11:14 to :15)):  // 2 preds: ^bb3, ^bb5
      %13 = comb.icmp slt %12, %c6_i32 : i32
      cf.cond_br %13, ^bb5, ^bb1
    ^bb5:  // pred: ^bb4
      %14 = comb.extract %12 from 3 : (i32) -> i29
      %15 = comb.icmp eq %14, %c0_i29 : i29
      %16 = comb.extract %12 from 0 : (i32) -> i3
      %17 = comb.mux %15, %16, %c-1_i3 : i3
      %18 = llhd.sig.array_get %stages[%17] : <!hw.array<5xi4>>
      %19 = llhd.prb %stages : !hw.array<5xi4>
      %20 = comb.add %12, %c-1_i32 : i32
      %21 = comb.extract %20 from 3 : (i32) -> i29
      %22 = comb.icmp eq %21, %c0_i29 : i29
      %23 = comb.extract %20 from 0 : (i32) -> i3
      %24 = comb.mux %22, %23, %c-1_i3 : i3
      %25 = hw.array_get %19[%24] : !hw.array<5xi4>, i3
      llhd.drv %18, %25 after %1 : i4
      %26 = comb.add %12, %c1_i32 : i32
      cf.br ^bb4(%26 : i32)
    }
    %4 = llhd.prb %stages : !hw.array<5xi4>
    %5 = hw.array_get %4[%c-4_i3] : !hw.array<5xi4>, i3
    llhd.drv %clk_0, %clk after %0 : i1
    llhd.drv %d_1, %d after %0 : i4
    hw.output %5 : i4
  }
}
