// Clocks and an asynchronous reset are picked out of a vector and a struct inside the event control.
module {
  hw.module private @bundle_regs(in %wires : i3, in %timing : !hw.struct<clear_n: i1, go: i1, tick: i1>, in %d : i5, out from_vector : i5, out from_struct : i5) {
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %1 = llhd.constant_time <0ns, 1d, 0e>
    %true = hw.constant true
    %c0_i5 = hw.constant 0 : i5
    %2 = hw.aggregate_constant [false, false, false] : !hw.struct<clear_n: i1, go: i1, tick: i1>
    %c-12_i5 = hw.constant -12 : i5
    %c9_i5 = hw.constant 9 : i5
    %c0_i3 = hw.constant 0 : i3
    %wires_0 = llhd.sig name "wires" %c0_i3 : i3
    %3 = llhd.prb %wires_0 : i3
    %timing_1 = llhd.sig name "timing" %2 : !hw.struct<clear_n: i1, go: i1, tick: i1>
    %4 = llhd.prb %timing_1 : !hw.struct<clear_n: i1, go: i1, tick: i1>
    %d_2 = llhd.sig name "d" %c0_i5 : i5
    %from_vector = llhd.sig %c0_i5 : i5
    %from_struct = llhd.sig %c0_i5 : i5
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 5 preds: ^bb0, ^bb2, ^bb4, ^bb5, ^bb6
      %7 = llhd.prb %wires_0 : i3
      %8 = comb.extract %7 from 1 : (i3) -> i1
      llhd.wait (%3 : i3), ^bb2
    ^bb2:  // pred: ^bb1
      %9 = llhd.prb %wires_0 : i3
      %10 = comb.extract %9 from 1 : (i3) -> i1
      %11 = comb.xor bin %8, %true : i1
      %12 = comb.and bin %11, %10 : i1
      cf.cond_br %12, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %13 = llhd.prb %wires_0 : i3
      %14 = comb.extract %13 from 2 : (i3) -> i1
      %15 = comb.xor %14, %true : i1
      cf.cond_br %15, ^bb4, ^bb5
    ^bb4:  // pred: ^bb3
      llhd.drv %from_vector, %c9_i5 after %1 : i5
      cf.br ^bb1
    ^bb5:  // pred: ^bb3
      %16 = llhd.prb %wires_0 : i3
      %17 = comb.extract %16 from 0 : (i3) -> i1
      cf.cond_br %17, ^bb6, ^bb1
    ^bb6:  // pred: ^bb5
      %18 = llhd.prb %from_vector : i5
      %19 = llhd.prb %d_2 : i5
      %20 = comb.add %18, %19 : i5
      llhd.drv %from_vector, %20 after %1 : i5
      cf.br ^bb1
    }
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 5 preds: ^bb0, ^bb2, ^bb4, ^bb5, ^bb6
      %7 = llhd.prb %timing_1 : !hw.struct<clear_n: i1, go: i1, tick: i1>
      %tick = hw.struct_extract %7["tick"] : !hw.struct<clear_n: i1, go: i1, tick: i1>
      %clear_n = hw.struct_extract %7["clear_n"] : !hw.struct<clear_n: i1, go: i1, tick: i1>
      llhd.wait (%4 : !hw.struct<clear_n: i1, go: i1, tick: i1>), ^bb2
    ^bb2:  // pred: ^bb1
      %8 = llhd.prb %timing_1 : !hw.struct<clear_n: i1, go: i1, tick: i1>
      %tick_3 = hw.struct_extract %8["tick"] : !hw.struct<clear_n: i1, go: i1, tick: i1>
      %9 = comb.xor bin %tick, %true : i1
      %10 = comb.and bin %9, %tick_3 : i1
      %clear_n_4 = hw.struct_extract %8["clear_n"] : !hw.struct<clear_n: i1, go: i1, tick: i1>
      %11 = comb.xor bin %clear_n_4, %true : i1
      %12 = comb.and bin %clear_n, %11 : i1
      %13 = comb.or bin %10, %12 : i1
      cf.cond_br %13, ^bb3, ^bb1
    ^bb3:  // pred: ^bb2
      %14 = llhd.prb %timing_1 : !hw.struct<clear_n: i1, go: i1, tick: i1>
      %clear_n_5 = hw.struct_extract %14["clear_n"] : !hw.struct<clear_n: i1, go: i1, tick: i1>
      %15 = comb.xor %clear_n_5, %true : i1
      cf.cond_br %15, ^bb4, ^bb5
    ^bb4:  // pred: ^bb3
      llhd.drv %from_struct, %c-12_i5 after %1 : i5
      cf.br ^bb1
    ^bb5:  // pred: ^bb3
      %16 = llhd.prb %timing_1 : !hw.struct<clear_n: i1, go: i1, tick: i1>
      %go = hw.struct_extract %16["go"] : !hw.struct<clear_n: i1, go: i1, tick: i1>
      cf.cond_br %go, ^bb6, ^bb1
    ^bb6:  // pred: ^bb5
      %17 = llhd.prb %from_struct : i5
      %18 = llhd.prb %d_2 : i5
      %19 = comb.xor %17, %18 : i5
      llhd.drv %from_struct, %19 after %1 : i5
      cf.br ^bb1
    }
    llhd.drv %wires_0, %wires after %0 : i3
    llhd.drv %timing_1, %timing after %0 : !hw.struct<clear_n: i1, go: i1, tick: i1>
    llhd.drv %d_2, %d after %0 : i5
    %5 = llhd.prb %from_vector : i5
    %6 = llhd.prb %from_struct : i5
    hw.output %5, %6 : i5, i5
  }
  hw.module @clock_from_bundle(in %clk : i1, in %rst_n : i1, in %en : i2, in %d : i5, out sum : i5, out mix : i5) {
    %0 = comb.extract %en from 0 : (i2) -> i1
    %1 = comb.concat %rst_n, %clk, %0 : i1, i1, i1
    %2 = comb.extract %en from 1 : (i2) -> i1
    %3 = comb.concat %rst_n, %2, %clk : i1, i1, i1
    %4 = hw.bitcast %3 : (i3) -> !hw.struct<clear_n: i1, go: i1, tick: i1>
    %regs.from_vector, %regs.from_struct = hw.instance "regs" @bundle_regs(wires: %1: i3, timing: %4: !hw.struct<clear_n: i1, go: i1, tick: i1>, d: %d: i5) -> (from_vector: i5, from_struct: i5)
    hw.output %regs.from_vector, %regs.from_struct : i5, i5
  }
}
