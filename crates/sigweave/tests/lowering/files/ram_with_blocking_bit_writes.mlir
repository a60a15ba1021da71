// A RAM is written bit by bit with blocking assignments and read before and after the write.
module {
  hw.module @ram_with_blocking_bit_writes(in %clk : i1, in %waddr : i3, in %raddr : i3, in %mask : i6, in %d : i6, out old_word : i6, out new_word : i6) {
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %c0_i29 = hw.constant 0 : i29
    %c-1_i6 = hw.constant -1 : i6
    %c0_i26 = hw.constant 0 : i26
    %1 = llhd.constant_time <0ns, 1d, 0e>
    %true = hw.constant true
    %2 = hw.aggregate_constant [0 : i6, 0 : i6, 0 : i6, 0 : i6, 0 : i6, 0 : i6, 0 : i6, 0 : i6] : !hw.array<8xi6>
    %c0_i6 = hw.constant 0 : i6
    %c0_i3 = hw.constant 0 : i3
    %c1_i32 = hw.constant 1 : i32
    %c6_i32 = hw.constant 6 : i32
    %c0_i32 = hw.constant 0 : i32
    %c-1_i3 = hw.constant -1 : i3
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %3 = llhd.prb %clk_0 : i1
    %waddr_1 = llhd.sig name "waddr" %c0_i3 : i3
    %raddr_2 = llhd.sig name "raddr" %c0_i3 : i3
    %mask_3 = llhd.sig name "mask" %c0_i6 : i6
    %d_4 = llhd.sig name "d" %c0_i6 : i6
    %words = llhd.sig %2 : !hw.array<8xi6>
    %stale = llhd.sig %c0_i6 : i6
    %fresh = llhd.sig %c0_i6 : i6
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 3 preds: ^bb0, ^bb2, ^bb8
      %6 = llhd.prb %clk_0 : i1
      llhd.wait (%3 : i1), ^bb2
    ^bb2:  // pred: ^bb1
      %7 = llhd.prb %clk_0 : i1
      %8 = comb.xor bin %6, %true : i1
      %9 = comb.and bin %8, %7 : i1
      cf.cond_br %9, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %10 = llhd.prb %words : !hw.array<8xi6>
      %11 = llhd.prb %raddr_2 : i3
      %12 = comb.sub %c-1_i3, %11 : i3
      %13 = hw.array_get %10[%12] : !hw.array<8xi6>, i3
      llhd.drv %stale, %13 after %1 : i6
      cf.br ^bb4(%c0_i32 : i32)
    ^bb4(%14: i32):  // 2 preds: ^bb3, ^bb7
      %15 = comb.icmp slt %14, %c6_i32 : i32
      cf.cond_br %15, ^bb5, ^bb8
    ^bb5:  // pred: ^bb4
      %16 = llhd.prb %mask_3 : i6
      %17 = comb.extract %14 from 6 : (i32) -> i26
      %18 = comb.icmp eq %17, %c0_i26 : i26
      %19 = comb.extract %14 from 0 : (i32) -> i6
      %20 = comb.mux %18, %19, %c-1_i6 : i6
      %21 = comb.shru %16, %20 : i6
      %22 = comb.extract %21 from 0 : (i6) -> i1
      cf.cond_br %22, ^bb6, ^bb7
    ^bb6:  // pred: ^bb5
      %23 = llhd.prb %waddr_1 : i3
      %24 = comb.sub %c-1_i3, %23 : i3
      %25 = llhd.sig.array_get %words[%24] : <!hw.array<8xi6>>
      %26 = comb.extract %14 from 3 : (i32) -> i29
      %27 = comb.icmp eq %26, %c0_i29 : i29
      %28 = comb.extract %14 from 0 : (i32) -> i3
      %29 = comb.mux %27, %28, %c-1_i3 : i3
      %30 = llhd.sig.extract %25 from %29 : <i6> -> <i1>
      %31 = llhd.prb %d_4 : i6
      %32 = comb.shru %31, %20 : i6
      %33 = comb.extract %32 from 0 : (i6) -> i1
      llhd.drv %30, %33 after %0 : i1
      cf.br ^bb7
    ^bb7:  // 2 preds: ^bb5, ^bb6
      %34 = comb.add %14, %c1_i32 : i32
      cf.br ^bb4(%34 : i32)
    ^bb8:  // pred: ^bb4
      %35 = llhd.prb %words : !hw.array<8xi6>
      %36 = llhd.prb %raddr_2 : i3
      %37 = comb.sub %c-1_i3, %36 : i3
      %38 = hw.array_get %35[%37] : !hw.array<8xi6>, i3
      llhd.drv %fresh, %38 after %1 : i6
      cf.br ^bb1
    }
    %4 = llhd.prb %stale : i6
    %5 = llhd.prb %fresh : i6
    llhd.drv %clk_0, %clk after %0 : i1
    llhd.drv %waddr_1, %waddr after %0 : i3
    llhd.drv %raddr_2, %raddr after %0 : i3
    llhd.drv %mask_3, %mask after %0 : i6
    llhd.drv %d_4, %d after %0 : i6
    hw.output %4, %5 : i6, i6
  }
}
