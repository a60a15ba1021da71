// One loop drives the even bits of a vector and a loop in another block drives the odd bits.
module {
  hw.module @interleaved_bit_drivers(in %clk : i1, in %a : i4, in %b : i4, out y : i8) {
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %c-1_i8 = hw.constant -1 : i8
    %1 = llhd.constant_time <0ns, 1d, 0e>
    %c-1_i4 = hw.constant -1 : i4
    %c0_i28 = hw.constant 0 : i28
    %c-1_i3 = hw.constant -1 : i3
    %c0_i29 = hw.constant 0 : i29
    %true = hw.constant true
    %c0_i8 = hw.constant 0 : i8
    %c0_i4 = hw.constant 0 : i4
    %c1_i32 = hw.constant 1 : i32
    %c4_i32 = hw.constant 4 : i32
    %c0_i32 = hw.constant 0 : i32
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %2 = llhd.prb %clk_0 : i1
    %a_1 = llhd.sig name "a" %c0_i4 : i4
    %b_2 = llhd.sig name "b" %c0_i4 : i4
    %woven = llhd.sig %c0_i8 : i8
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 3 preds: ^bb0, ^bb2, ^bb3
      %5 = llhd.prb %clk_0 : i1
      llhd.wait (%2 : i1), ^bb2
    ^bb2:  // pred: ^bb1
      %6 = llhd.prb %clk_0 : i1
      %7 = comb.xor bin %5, %true : i1
      %8 = comb.and bin %7, %6 : i1
      cf.cond_br %8, ^bb3(%c0_i32 : i32), ^bb1
    ^bb3(%9: i32 loc("design.sv":10:34 to :35)):  // 2 preds: ^bb2, ^bb4
      %10 = comb.icmp slt %9, %c4_i32 : i32
      cf.cond_br %10, ^bb4, ^bb1
    ^bb4:  // pred: ^bb3
      %11 = comb.extract %9 from 2 : (i32) -> i29
      %12 = comb.icmp eq %11, %c0_i29 : i29
      %13 = comb.extract %9 from 0 : (i32) -> i2
      %14 = comb.concat %13, %false : i2, i1
      %15 = comb.mux %12, %14, %c-1_i3 : i3
      %16 = llhd.sig.extract %woven from %15 : <i8> -> <i1>
      %17 = llhd.prb %a_1 : i4
      %18 = comb.extract %9 from 4 : (i32) -> i28
      %19 = comb.icmp eq %18, %c0_i28 : i28
      %20 = comb.extract %9 from 0 : (i32) -> i4
      %21 = comb.mux %19, %20, %c-1_i4 : i4
      %22 = comb.shru %17, %21 : i4
      %23 = comb.extract %22 from 0 : (i4) -> i1
      llhd.drv %16, %23 after %1 : i1
      %24 = comb.add %9, %c1_i32 : i32
      cf.br ^bb3(%24 : i32)
    }
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 3 preds: ^bb0, ^bb2, ^bb3
      %5 = llhd.prb %clk_0 : i1
      llhd.wait (%2 : i1), ^bb2
    ^bb2:  // pred: ^bb1
      %6 = llhd.prb %clk_0 : i1
      %7 = comb.xor bin %5, %true : i1
      %8 = comb.and bin %7, %6 : i1
      cf.cond_br %8, ^bb3(%c0_i32 : i32), ^bb1
    ^bb3(%9: i32 loc("design.sv":11:34 to :35)):  // 2 preds: ^bb2, ^bb4
      %10 = comb.icmp slt %9, %c4_i32 : i32
      cf.cond_br %10, ^bb4, ^bb1
    ^bb4:  // pred: ^bb3
      %11 = comb.extract %9 from 0 : (i32) -> i31
      %12 = comb.concat %11, %false : i31, i1
      %13 = comb.add %12, %c1_i32 : i32
      %14 = comb.extract %13 from 3 : (i32) -> i29
      %15 = comb.icmp eq %14, %c0_i29 : i29
      %16 = comb.extract %13 from 0 : (i32) -> i3
      %17 = comb.mux %15, %16, %c-1_i3 : i3
      %18 = llhd.sig.extract %woven from %17 : <i8> -> <i1>
      %19 = llhd.prb %b_2 : i4
      %20 = comb.extract %9 from 4 : (i32) -> i28
      %21 = comb.icmp eq %20, %c0_i28 : i28
      %22 = comb.extract %9 from 0 : (i32) -> i4
      %23 = comb.mux %21, %22, %c-1_i4 : i4
      %24 = comb.shru %19, %23 : i4
      %25 = comb.extract %24 from 0 : (i4) -> i1
      llhd.drv %18, %25 after %1 : i1
      %26 = comb.add %9, %c1_i32 : i32
      cf.br ^bb3(%26 : i32)
    }
    %3 = llhd.prb %woven : i8
    %4 = comb.xor %3, %c-1_i8 : i8
    llhd.drv %clk_0, %clk after %0 : i1
    llhd.drv %a_1, %a after %0 : i4
    llhd.drv %b_2, %b after %0 : i4
    hw.output %4 : i8
  }
}
