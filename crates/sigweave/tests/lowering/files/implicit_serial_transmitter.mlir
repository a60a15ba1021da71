// One block waits for a request and then sends a word bit by bit from a loop with a clock wait inside.
module {
  hw.module @implicit_serial_transmitter(in %clk : i1, in %send : i1, in %word : i5, out line : i1, out busy : i1) {
    %c-1_i32 = hw.constant -1 : i32
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %c-1_i5 = hw.constant -1 : i5
    %c0_i27 = hw.constant 0 : i27
    %1 = llhd.constant_time <0ns, 1d, 0e>
    %c0_i5 = hw.constant 0 : i5
    %c2_i32 = hw.constant 2 : i32
    %c1_i32 = hw.constant 1 : i32
    %c5_i32 = hw.constant 5 : i32
    %c0_i32 = hw.constant 0 : i32
    %true = hw.constant true
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %2 = llhd.prb %clk_0 : i1
    %send_1 = llhd.sig name "send" %false : i1
    %word_2 = llhd.sig name "word" %c0_i5 : i5
    %line = llhd.sig %false : i1
    %busy = llhd.sig %false : i1
    %captured = llhd.sig %c0_i5 : i5
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 3 preds: ^bb0, ^bb2, ^bb12
      %5 = llhd.prb %clk_0 : i1
      llhd.wait (%2 : i1), ^bb2
    ^bb2:  // pred: ^bb1
      %6 = llhd.prb %clk_0 : i1
      %7 = comb.xor bin %5, %true : i1
      %8 = comb.and bin %7, %6 : i1
      cf.cond_br %8, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      llhd.drv %busy, %false after %1 : i1
      cf.br ^bb4
    ^bb4:  // 2 preds: ^bb3, ^bb6
      %9 = llhd.prb %send_1 : i1
      %10 = comb.xor %9, %true : i1
      cf.cond_br %10, ^bb5, ^bb7
    ^bb5:  // 2 preds: ^bb4, ^bb6
      %11 = llhd.prb %clk_0 : i1
      llhd.wait (%2 : i1), ^bb6
    ^bb6:  // pred: ^bb5
      %12 = llhd.prb %clk_0 : i1
      %13 = comb.xor bin %11, %true : i1
      %14 = comb.and bin %13, %12 : i1
      cf.cond_br %14, ^bb4, ^bb5
    ^bb7:  // pred: ^bb4
      %15 = llhd.prb %word_2 : i5
      llhd.drv %captured, %15 after %1 : i5
      llhd.drv %busy, %true after %1 : i1
      llhd.drv %line, %false after %1 : i1
      cf.br ^bb8(%c0_i32 : i32)
    ^bb8(%16: i32):  // 2 preds: ^bb7, ^bb11
      %17 = comb.icmp slt %16, %c5_i32 : i32
      cf.cond_br %17, ^bb9, ^bb12(%c2_i32 : i32)
    ^bb9:  // 2 preds: ^bb8, ^bb10
      %18 = llhd.prb %clk_0 : i1
      llhd.wait (%2 : i1), ^bb10
    ^bb10:  // pred: ^bb9
      %19 = llhd.prb %clk_0 : i1
      %20 = comb.xor bin %18, %true : i1
      %21 = comb.and bin %20, %19 : i1
      cf.cond_br %21, ^bb11, ^bb9
    ^bb11:  // pred: ^bb10
      %22 = llhd.prb %captured : i5
      %23 = comb.extract %16 from 5 : (i32) -> i27
      %24 = comb.icmp eq %23, %c0_i27 : i27
      %25 = comb.extract %16 from 0 : (i32) -> i5
      %26 = comb.mux %24, %25, %c-1_i5 : i5
      %27 = comb.shru %22, %26 : i5
      %28 = comb.extract %27 from 0 : (i5) -> i1
      llhd.drv %line, %28 after %1 : i1
      %29 = comb.add %16, %c1_i32 : i32
      cf.br ^bb8(%29 : i32)
    ^bb12(%30: i32):  // 2 preds: ^bb8, ^bb15
      %31 = comb.icmp ne %30, %c0_i32 : i32
      cf.cond_br %31, ^bb13, ^bb1
    ^bb13:  // 2 preds: ^bb12, ^bb14
      %32 = llhd.prb %clk_0 : i1
      llhd.wait (%2 : i1), ^bb14
    ^bb14:  // pred: ^bb13
      %33 = llhd.prb %clk_0 : i1
      %34 = comb.xor bin %32, %true : i1
      %35 = comb.and bin %34, %33 : i1
      cf.cond_br %35, ^bb15, ^bb13
    ^bb15:  // pred: ^bb14
      llhd.drv %line, %true after %1 : i1
      %36 = comb.add %30, %c-1_i32 : i32
      cf.br ^bb12(%36 : i32)
    }
    llhd.drv %clk_0, %clk after %0 : i1
    llhd.drv %send_1, %send after %0 : i1
    llhd.drv %word_2, %word after %0 : i5
    %3 = llhd.prb %line : i1
    %4 = llhd.prb %busy : i1
    hw.output %3, %4 : i1, i1
  }
}
