// Tasks and void functions read and write the module's own variables on behalf of the blocks that call them.
module {
  hw.module @tasks_and_void_functions(in %clk : i1, in %rst : i1, in %command : i2, in %d : i5, out top_entry : i5, out below : i5, out score : i6) {
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %c0_i4 = hw.constant 0 : i4
    %true = hw.constant true
    %c0_i6 = hw.constant 0 : i6
    %c0_i5 = hw.constant 0 : i5
    %c0_i2 = hw.constant 0 : i2
    %c1_i2 = hw.constant 1 : i2
    %false = hw.constant false
    %clk_0 = llhd.sig name "clk" %false : i1
    %1 = llhd.prb %clk_0 : i1
    %rst_1 = llhd.sig name "rst" %false : i1
    %command_2 = llhd.sig name "command" %c0_i2 : i2
    %d_3 = llhd.sig name "d" %c0_i5 : i5
    %top_entry = llhd.sig %c0_i5 : i5
    %below = llhd.sig %c0_i5 : i5
    %score = llhd.sig %c0_i6 : i6
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 6 preds: ^bb0, ^bb2, ^bb4, ^bb6, ^bb7, ^bb8
      %7 = llhd.prb %clk_0 : i1
      llhd.wait (%1 : i1), ^bb2
    ^bb2:  // pred: ^bb1
      %8 = llhd.prb %clk_0 : i1
      %9 = comb.xor bin %7, %true : i1
      %10 = comb.and bin %9, %8 : i1
      cf.cond_br %10, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %11 = llhd.prb %rst_1 : i1
      cf.cond_br %11, ^bb4, ^bb5
    ^bb4:  // pred: ^bb3
      llhd.call_coroutine @clear(%top_entry, %below) : (!llhd.ref<i5>, !llhd.ref<i5>) -> ()
      cf.br ^bb1
    ^bb5:  // pred: ^bb3
      %12 = llhd.prb %command_2 : i2
      %13 = comb.icmp eq %12, %c1_i2 : i2
      cf.cond_br %13, ^bb6, ^bb7
    ^bb6:  // pred: ^bb5
      %14 = llhd.prb %d_3 : i5
      llhd.call_coroutine @push(%14, %top_entry, %below) : (i5, !llhd.ref<i5>, !llhd.ref<i5>) -> ()
      cf.br ^bb1
    ^bb7:  // pred: ^bb5
      %15 = llhd.prb %command_2 : i2
      %16 = comb.extract %15 from 1 : (i2) -> i1
      cf.cond_br %16, ^bb8, ^bb1
    ^bb8:  // pred: ^bb7
      %17 = llhd.prb %top_entry : i5
      %18 = llhd.prb %below : i5
      %19 = llhd.prb %command_2 : i2
      %20 = comb.extract %19 from 0 : (i2) -> i1
      %21 = comb.concat %c0_i4, %20 : i4, i1
      %22 = comb.add %17, %18, %21 : i5
      llhd.call_coroutine @push(%22, %top_entry, %below) : (i5, !llhd.ref<i5>, !llhd.ref<i5>) -> ()
      cf.br ^bb1
    }
    %2 = llhd.prb %command_2 : i2
    %3 = llhd.prb %score : i6
    %4 = llhd.prb %d_3 : i5
    %5 = llhd.prb %top_entry : i5
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 2 preds: ^bb0, ^bb1
      %7 = llhd.prb %command_2 : i2
      %8 = comb.concat %c0_i4, %7 : i4, i2
      llhd.drv %score, %8 after %0 : i6
      %9 = llhd.prb %d_3 : i5
      func.call @award(%9, %score) : (i5, !llhd.ref<i6>) -> ()
      %10 = llhd.prb %top_entry : i5
      func.call @award(%10, %score) : (i5, !llhd.ref<i6>) -> ()
      llhd.wait (%2, %3, %4, %5 : i2, i6, i5, i5), ^bb1
    }
    llhd.drv %clk_0, %clk after %0 : i1
    llhd.drv %rst_1, %rst after %0 : i1
    llhd.drv %command_2, %command after %0 : i2
    llhd.drv %d_3, %d after %0 : i5
    %6 = llhd.prb %below : i5
    hw.output %5, %6, %3 : i5, i5, i6
  }
  llhd.coroutine private @push(%arg0: i5, %arg1: !llhd.ref<i5>, %arg2: !llhd.ref<i5>) {
    %0 = llhd.constant_time <0ns, 1d, 0e>
    llhd.drv %arg1, %arg0 after %0 : i5
    %1 = llhd.prb %arg1 : i5
    llhd.drv %arg2, %1 after %0 : i5
    llhd.return
  }
  llhd.coroutine private @clear(%arg0: !llhd.ref<i5>, %arg1: !llhd.ref<i5>) {
    %c0_i5 = hw.constant 0 : i5
    %0 = llhd.constant_time <0ns, 1d, 0e>
    llhd.drv %arg0, %c0_i5 after %0 : i5
    llhd.drv %arg1, %c0_i5 after %0 : i5
    llhd.return
  }
  func.func private @award(%arg0: i5, %arg1: !llhd.ref<i6>) {
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %false = hw.constant false
    %1 = comb.extract %arg0 from 0 : (i5) -> i1
    cf.cond_br %1, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    return
  ^bb2:  // pred: ^bb0
    %2 = llhd.prb %arg1 : i6
    %3 = comb.concat %false, %arg0 : i1, i5
    %4 = comb.add %2, %3 : i6
    llhd.drv %arg1, %4 after %0 : i6
    return
  }
}
