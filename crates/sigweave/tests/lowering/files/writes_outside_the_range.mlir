// Writes whose dynamic index falls outside an offset vector or a short array must change nothing.
module {
  hw.module @writes_outside_the_range(in %clk : i1, in %rst : i1, in %at : i3, in %d : i4, out flags : i6, out contents : i20) {
    %c3_i3 = hw.constant 3 : i3
    %c2_i3 = hw.constant 2 : i3
    %0 = llhd.constant_time <0ns, 1d, 0e>
    %c-1_i3 = hw.constant -1 : i3
    %c0_i29 = hw.constant 0 : i29
    %true = hw.constant true
    %1 = llhd.constant_time <0ns, 0d, 1e>
    %2 = hw.aggregate_constant [0 : i4, 0 : i4, 0 : i4, 0 : i4, 0 : i4] : !hw.array<5xi4>
    %c0_i6 = hw.constant 0 : i6
    %c0_i4 = hw.constant 0 : i4
    %c0_i3 = hw.constant 0 : i3
    %c-4_i3 = hw.constant -4 : i3
    %c1_i32 = hw.constant 1 : i32
    %c4_i32 = hw.constant 4 : i32
    %c5_i32 = hw.constant 5 : i32
    %c0_i32 = hw.constant 0 : i32
    %c1_i3 = hw.constant 1 : i3
    %c-20_i6 = hw.constant -20 : i6
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %3 = llhd.prb %clk_0 : i1
    %rst_1 = llhd.sig name "rst" %false : i1
    %at_2 = llhd.sig name "at" %c0_i3 : i3
    %d_3 = llhd.sig name "d" %c0_i4 : i4
    %marks = llhd.sig %c0_i6 : i6
    %slots = llhd.sig %2 : !hw.array<5xi4>
    %4 = llhd.prb %marks : i6
    %5 = llhd.prb %at_2 : i3
    %6 = llhd.prb %d_3 : i4
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 2 preds: ^bb0, ^bb1
      llhd.drv %marks, %c-20_i6 after %1 : i6
      %14 = llhd.prb %at_2 : i3
      %15 = comb.add %14, %c-1_i3 : i3
      %16 = llhd.sig.extract %marks from %15 : <i6> -> <i1>
      %17 = llhd.prb %d_3 : i4
      %18 = comb.extract %17 from 0 : (i4) -> i1
      llhd.drv %16, %18 after %1 : i1
      llhd.wait (%4, %5, %6 : i6, i3, i4), ^bb1
    }
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 4 preds: ^bb0, ^bb2, ^bb4, ^bb6
      %14 = llhd.prb %clk_0 : i1
      llhd.wait (%3 : i1), ^bb2
    ^bb2:  // pred: ^bb1
      %15 = llhd.prb %clk_0 : i1
      %16 = comb.xor bin %14, %true : i1
      %17 = comb.and bin %16, %15 : i1
      cf.cond_br %17, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %18 = llhd.prb %rst_1 : i1
      cf.cond_br %18, ^bb4(%c0_i32 : i32), ^bb6
    ^bb4(%19: i32):  // 2 preds: ^bb3, ^bb5
      %20 = comb.icmp slt %19, %c5_i32 : i32
      cf.cond_br %20, ^bb5, ^bb1
    ^bb5:  // pred: ^bb4
      %21 = comb.sub %c4_i32, %19 : i32
      %22 = comb.extract %21 from 3 : (i32) -> i29
      %23 = comb.icmp eq %22, %c0_i29 : i29
      %24 = comb.extract %21 from 0 : (i32) -> i3
      %25 = comb.mux %23, %24, %c-1_i3 : i3
      %26 = llhd.sig.array_get %slots[%25] : <!hw.array<5xi4>>
      %27 = comb.extract %19 from 0 : (i32) -> i4
      llhd.drv %26, %27 after %0 : i4
      %28 = comb.add %19, %c1_i32 : i32
      cf.br ^bb4(%28 : i32)
    ^bb6:  // pred: ^bb3
      %29 = llhd.prb %at_2 : i3
      %30 = comb.sub %c-4_i3, %29 : i3
      %31 = llhd.sig.array_get %slots[%30] : <!hw.array<5xi4>>
      %32 = llhd.prb %d_3 : i4
      llhd.drv %31, %32 after %0 : i4
      cf.br ^bb1
    }
    %7 = llhd.prb %slots : !hw.array<5xi4>
    %8 = hw.array_get %7[%c0_i3] : !hw.array<5xi4>, i3
    %9 = hw.array_get %7[%c1_i3] : !hw.array<5xi4>, i3
    %10 = hw.array_get %7[%c2_i3] : !hw.array<5xi4>, i3
    %11 = hw.array_get %7[%c3_i3] : !hw.array<5xi4>, i3
    %12 = hw.array_get %7[%c-4_i3] : !hw.array<5xi4>, i3
    %13 = comb.concat %8, %9, %10, %11, %12 : i4, i4, i4, i4, i4
    llhd.drv %clk_0, %clk after %1 : i1
    llhd.drv %rst_1, %rst after %1 : i1
    llhd.drv %at_2, %at after %1 : i3
    llhd.drv %d_3, %d after %1 : i4
    hw.output %4, %13 : i6, i20
  }
}
