// Every bit of two vectors is assigned on every path, though by different pieces or by a loop.
module {
  hw.module @vector_assigned_piece_by_piece(in %pick : i1, in %a : i4, in %b : i4, out pieces : i4, out looped : i4) {
    %c-1_i4 = hw.constant -1 : i4
    %c0_i28 = hw.constant 0 : i28
    %c0_i30 = hw.constant 0 : i30
    %c-2_i2 = hw.constant -2 : i2
    %c0_i2 = hw.constant 0 : i2
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %c-1_i2 = hw.constant -1 : i2
    %c0_i4 = hw.constant 0 : i4
    %c1_i32 = hw.constant 1 : i32
    %c4_i32 = hw.constant 4 : i32
    %c0_i32 = hw.constant 0 : i32
    %false = hw.constant false
    %pick_0 = llhd.sig name "pick" %false : i1
    %a_1 = llhd.sig name "a" %c0_i4 : i4
    %b_2 = llhd.sig name "b" %c0_i4 : i4
    %pieces = llhd.sig %c0_i4 : i4
    %looped = llhd.sig %c0_i4 : i4
    %1 = llhd.prb %pick_0 : i1
    %2 = llhd.prb %pieces : i4
    %3 = llhd.prb %a_1 : i4
    %4 = llhd.prb %b_2 : i4
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 2 preds: ^bb0, ^bb4
      %6 = llhd.prb %pick_0 : i1
      cf.cond_br %6, ^bb2, ^bb3
    ^bb2:  // pred: ^bb1
      %7 = llhd.sig.extract %pieces from %c-1_i2 : <i4> -> <i1>
      %8 = llhd.prb %a_1 : i4
      %9 = comb.extract %8 from 0 : (i4) -> i1
      llhd.drv %7, %9 after %0 : i1
      %10 = llhd.sig.extract %pieces from %c0_i2 : <i4> -> <i3>
      %11 = llhd.prb %b_2 : i4
      %12 = comb.extract %11 from 1 : (i4) -> i3
      llhd.drv %10, %12 after %0 : i3
      cf.br ^bb4
    ^bb3:  // pred: ^bb1
      %13 = llhd.sig.extract %pieces from %c-2_i2 : <i4> -> <i2>
      %14 = llhd.prb %a_1 : i4
      %15 = comb.extract %14 from 2 : (i4) -> i2
      llhd.drv %13, %15 after %0 : i2
      %16 = llhd.sig.extract %pieces from %c0_i2 : <i4> -> <i2>
      %17 = llhd.prb %b_2 : i4
      %18 = comb.extract %17 from 0 : (i4) -> i2
      llhd.drv %16, %18 after %0 : i2
      cf.br ^bb4
    ^bb4:  // 2 preds: ^bb2, ^bb3
      llhd.wait (%1, %2, %3, %4 : i1, i4, i4, i4), ^bb1
    }
    %5 = llhd.prb %looped : i4
    llhd.process {
      cf.br ^bb2(%c0_i32 : i32)
    ^bb1:  // pred: ^bb6
      cf.br ^bb2(%c0_i32 : i32)
    ^bb2(%6: i32 loc("design.sv":19:14 to :15)):  // 3 preds: ^bb0, ^bb1, ^bb5
      %7 = comb.icmp slt %6, %c4_i32 : i32
      cf.cond_br %7, ^bb3, ^bb6
    ^bb3:  // pred: ^bb2
      %8 = comb.extract %6 from 2 : (i32) -> i30
      %9 = comb.icmp eq %8, %c0_i30 : i30
      %10 = comb.extract %6 from 0 : (i32) -> i2
      %11 = comb.mux %9, %10, %c-1_i2 : i2
      %12 = llhd.sig.extract %looped from %11 : <i4> -> <i1>
      %13 = llhd.prb %a_1 : i4
      %14 = comb.extract %6 from 4 : (i32) -> i28
      %15 = comb.icmp eq %14, %c0_i28 : i28
      %16 = comb.extract %6 from 0 : (i32) -> i4
      %17 = comb.mux %15, %16, %c-1_i4 : i4
      %18 = comb.shru %13, %17 : i4
      %19 = comb.extract %18 from 0 : (i4) -> i1
      llhd.drv %12, %19 after %0 : i1
      %20 = llhd.prb %b_2 : i4
      %21 = comb.shru %20, %17 : i4
      %22 = comb.extract %21 from 0 : (i4) -> i1
      cf.cond_br %22, ^bb4, ^bb5
    ^bb4:  // pred: ^bb3
      %23 = llhd.prb %pick_0 : i1
      llhd.drv %12, %23 after %0 : i1
      cf.br ^bb5
    ^bb5:  // 2 preds: ^bb3, ^bb4
      %24 = comb.add %6, %c1_i32 : i32
      cf.br ^bb2(%24 : i32)
    ^bb6:  // pred: ^bb2
      llhd.wait (%5, %3, %4, %1 : i4, i4, i4, i1), ^bb1
    }
    llhd.drv %pick_0, %pick after %0 : i1
    llhd.drv %a_1, %a after %0 : i4
    llhd.drv %b_2, %b after %0 : i4
    hw.output %2, %5 : i4, i4
  }
}
