// Bounded for and while loops leave early or skip iterations depending on the data.
module {
  hw.module @loops_with_break_and_continue(in %skip : i8, in %stop : i8, out weight : i5, out run : i4) {
    %c-1_i8 = hw.constant -1 : i8
    %c0_i24 = hw.constant 0 : i24
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %c1_i4 = hw.constant 1 : i4
    %c6_i4 = hw.constant 6 : i4
    %c0_i4 = hw.constant 0 : i4
    %c1_i32 = hw.constant 1 : i32
    %c8_i32 = hw.constant 8 : i32
    %c0_i32 = hw.constant 0 : i32
    %c0_i5 = hw.constant 0 : i5
    %c0_i8 = hw.constant 0 : i8
    %skip_0 = llhd.sig name "skip" %c0_i8 : i8
    %stop_1 = llhd.sig name "stop" %c0_i8 : i8
    %weight = llhd.sig %c0_i5 : i5
    %run = llhd.sig %c0_i4 : i4
    %1 = llhd.prb %weight : i5
    %2 = llhd.prb %skip_0 : i8
    %3 = llhd.prb %stop_1 : i8
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 2 preds: ^bb0, ^bb6
      llhd.drv %weight, %c0_i5 after %0 : i5
      cf.br ^bb2(%c0_i32 : i32)
    ^bb2(%5: i32):  // 2 preds: ^bb1, ^bb5
      %6 = comb.icmp slt %5, %c8_i32 : i32
      cf.cond_br %6, ^bb3, ^bb6
    ^bb3:  // pred: ^bb2
      %7 = llhd.prb %skip_0 : i8
      %8 = comb.extract %5 from 8 : (i32) -> i24
      %9 = comb.icmp eq %8, %c0_i24 : i24
      %10 = comb.extract %5 from 0 : (i32) -> i8
      %11 = comb.mux %9, %10, %c-1_i8 : i8
      %12 = comb.shru %7, %11 : i8
      %13 = comb.extract %12 from 0 : (i8) -> i1
      cf.cond_br %13, ^bb5, ^bb4
    ^bb4:  // pred: ^bb3
      %14 = llhd.prb %weight : i5
      %15 = comb.extract %5 from 0 : (i32) -> i5
      %16 = comb.add %14, %15 : i5
      llhd.drv %weight, %16 after %0 : i5
      %17 = llhd.prb %stop_1 : i8
      %18 = comb.shru %17, %11 : i8
      %19 = comb.extract %18 from 0 : (i8) -> i1
      %20 = comb.icmp sgt %5, %c1_i32 : i32
      %21 = comb.and %19, %20 : i1
      cf.cond_br %21, ^bb6, ^bb5
    ^bb5:  // 2 preds: ^bb3, ^bb4
      %22 = comb.add %5, %c1_i32 : i32
      cf.br ^bb2(%22 : i32)
    ^bb6:  // 2 preds: ^bb2, ^bb4
      llhd.wait (%1, %2, %3 : i5, i8, i8), ^bb1
    }
    %4 = llhd.prb %run : i4
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 2 preds: ^bb0, ^bb5
      llhd.drv %run, %c0_i4 after %0 : i4
      cf.br ^bb2
    ^bb2:  // 2 preds: ^bb1, ^bb4
      %5 = llhd.prb %run : i4
      %6 = comb.icmp ult %5, %c6_i4 : i4
      cf.cond_br %6, ^bb3, ^bb5
    ^bb3:  // pred: ^bb2
      %7 = llhd.prb %skip_0 : i8
      %8 = llhd.prb %run : i4
      %9 = comb.extract %8 from 0 : (i4) -> i3
      %10 = comb.concat %c0_i5, %9 : i5, i3
      %11 = comb.shru %7, %10 : i8
      %12 = comb.extract %11 from 0 : (i8) -> i1
      %13 = llhd.prb %stop_1 : i8
      %14 = comb.shru %13, %10 : i8
      %15 = comb.extract %14 from 0 : (i8) -> i1
      %16 = comb.and %12, %15 : i1
      cf.cond_br %16, ^bb5, ^bb4
    ^bb4:  // pred: ^bb3
      %17 = llhd.prb %run : i4
      %18 = comb.add %17, %c1_i4 : i4
      llhd.drv %run, %18 after %0 : i4
      cf.br ^bb2
    ^bb5:  // 2 preds: ^bb2, ^bb3
      llhd.wait (%4, %2, %3 : i4, i8, i8), ^bb1
    }
    llhd.drv %skip_0, %skip after %0 : i8
    llhd.drv %stop_1, %stop after %0 : i8
    hw.output %1, %4 : i5, i4
  }
}
