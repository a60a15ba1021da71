// A module-level loop counter is read after its loop ends and is then reused by a second loop.
module {
  hw.module @loop_counter_used_afterwards(in %a : i8, out y : i8, out last : i4) {
    %true = hw.constant true
    %c-1_i8 = hw.constant -1 : i8
    %c0_i24 = hw.constant 0 : i24
    %c-1_i3 = hw.constant -1 : i3
    %c0_i29 = hw.constant 0 : i29
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %c0_i4 = hw.constant 0 : i4
    %false = hw.constant false
    %c7_i32 = hw.constant 7 : i32
    %c8_i32 = hw.constant 8 : i32
    %c2_i32 = hw.constant 2 : i32
    %c1_i32 = hw.constant 1 : i32
    %c5_i32 = hw.constant 5 : i32
    %c0_i32 = hw.constant 0 : i32
    %c0_i8 = hw.constant 0 : i8
    %a_0 = llhd.sig name "a" %c0_i8 : i8
    %y = llhd.sig %c0_i8 : i8
    %last = llhd.sig %c0_i4 : i4
    %n = llhd.sig %c0_i32 : i32
    %1 = llhd.prb %y : i8
    %2 = llhd.prb %n : i32
    %3 = llhd.prb %a_0 : i8
    %4 = llhd.prb %last : i4
    llhd.process {
      cf.br ^bb1
    ^bb1:  // 2 preds: ^bb0, ^bb7
      llhd.drv %y, %c0_i8 after %0 : i8
      llhd.drv %n, %c0_i32 after %0 : i32
      cf.br ^bb2
    ^bb2:  // 2 preds: ^bb1, ^bb3
      %5 = llhd.prb %n : i32
      %6 = comb.icmp slt %5, %c5_i32 : i32
      cf.cond_br %6, ^bb3, ^bb4
    ^bb3:  // pred: ^bb2
      %7 = llhd.prb %n : i32
      %8 = comb.extract %7 from 3 : (i32) -> i29
      %9 = comb.icmp eq %8, %c0_i29 : i29
      %10 = comb.extract %7 from 0 : (i32) -> i3
      %11 = comb.mux %9, %10, %c-1_i3 : i3
      %12 = llhd.sig.extract %y from %11 : <i8> -> <i1>
      %13 = llhd.prb %a_0 : i8
      %14 = comb.extract %7 from 8 : (i32) -> i24
      %15 = comb.icmp eq %14, %c0_i24 : i24
      %16 = comb.extract %7 from 0 : (i32) -> i8
      %17 = comb.mux %15, %16, %c-1_i8 : i8
      %18 = comb.shru %13, %17 : i8
      %19 = comb.extract %18 from 0 : (i8) -> i1
      %20 = comb.add %7, %c1_i32 : i32
      %21 = comb.extract %20 from 8 : (i32) -> i24
      %22 = comb.icmp eq %21, %c0_i24 : i24
      %23 = comb.extract %20 from 0 : (i32) -> i8
      %24 = comb.mux %22, %23, %c-1_i8 : i8
      %25 = comb.shru %13, %24 : i8
      %26 = comb.extract %25 from 0 : (i8) -> i1
      %27 = comb.xor %19, %26 : i1
      llhd.drv %12, %27 after %0 : i1
      %28 = llhd.prb %n : i32
      %29 = comb.add %28, %c1_i32 : i32
      llhd.drv %n, %29 after %0 : i32
      cf.br ^bb2
    ^bb4:  // pred: ^bb2
      %30 = llhd.prb %n : i32
      %31 = comb.extract %30 from 3 : (i32) -> i29
      %32 = comb.icmp eq %31, %c0_i29 : i29
      %33 = comb.extract %30 from 0 : (i32) -> i3
      %34 = comb.mux %32, %33, %c-1_i3 : i3
      %35 = llhd.sig.extract %y from %34 : <i8> -> <i1>
      %36 = llhd.prb %a_0 : i8
      %37 = comb.add %30, %c2_i32 : i32
      %38 = comb.extract %37 from 8 : (i32) -> i24
      %39 = comb.icmp eq %38, %c0_i24 : i24
      %40 = comb.extract %37 from 0 : (i32) -> i8
      %41 = comb.mux %39, %40, %c-1_i8 : i8
      %42 = comb.shru %36, %41 : i8
      %43 = comb.extract %42 from 0 : (i8) -> i1
      llhd.drv %35, %43 after %0 : i1
      %44 = llhd.prb %n : i32
      %45 = comb.add %44, %c1_i32 : i32
      llhd.drv %n, %45 after %0 : i32
      cf.br ^bb5
    ^bb5:  // 2 preds: ^bb4, ^bb6
      %46 = llhd.prb %n : i32
      %47 = comb.icmp slt %46, %c8_i32 : i32
      cf.cond_br %47, ^bb6, ^bb7
    ^bb6:  // pred: ^bb5
      %48 = llhd.prb %n : i32
      %49 = comb.extract %48 from 3 : (i32) -> i29
      %50 = comb.icmp eq %49, %c0_i29 : i29
      %51 = comb.extract %48 from 0 : (i32) -> i3
      %52 = comb.mux %50, %51, %c-1_i3 : i3
      %53 = llhd.sig.extract %y from %52 : <i8> -> <i1>
      %54 = llhd.prb %a_0 : i8
      %55 = comb.sub %c7_i32, %48 : i32
      %56 = comb.extract %55 from 8 : (i32) -> i24
      %57 = comb.icmp eq %56, %c0_i24 : i24
      %58 = comb.extract %55 from 0 : (i32) -> i8
      %59 = comb.mux %57, %58, %c-1_i8 : i8
      %60 = comb.shru %54, %59 : i8
      %61 = comb.extract %60 from 0 : (i8) -> i1
      %62 = comb.xor %61, %true : i1
      llhd.drv %53, %62 after %0 : i1
      %63 = llhd.prb %n : i32
      %64 = comb.add %63, %c1_i32 : i32
      llhd.drv %n, %64 after %0 : i32
      cf.br ^bb5
    ^bb7:  // pred: ^bb5
      %65 = llhd.prb %n : i32
      %66 = comb.extract %65 from 0 : (i32) -> i4
      %67 = llhd.prb %a_0 : i8
      %68 = comb.extract %67 from 0 : (i8) -> i3
      %69 = comb.concat %false, %68 : i1, i3
      %70 = comb.add %66, %69 : i4
      llhd.drv %last, %70 after %0 : i4
      llhd.wait (%1, %2, %3, %4 : i8, i32, i8, i4), ^bb1
    }
    llhd.drv %a_0, %a after %0 : i8
    hw.output %1, %4 : i8, i4
  }
}
