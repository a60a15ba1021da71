// A function calls itself on halves of its input, with a depth fixed by a constant argument.
module {
  hw.module @recursion_with_constant_depth(in %a : i8, out ones : i4) {
    %c8_i32 = hw.constant 8 : i32
    %0 = func.call @count_ones(%a, %c8_i32) : (i8, i32) -> i4
    hw.output %0 : i4
  }
  func.func private @count_ones(%arg0: i8, %arg1: i32) -> i4 {
    %c-1_i8 = hw.constant -1 : i8
    %c0_i24 = hw.constant 0 : i24
    %c2_i32 = hw.constant 2 : i32
    %c0_i3 = hw.constant 0 : i3
    %c1_i32 = hw.constant 1 : i32
    %0 = comb.icmp eq %arg1, %c1_i32 : i32
    cf.cond_br %0, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    %1 = comb.extract %arg0 from 0 : (i8) -> i1
    %2 = comb.concat %c0_i3, %1 : i3, i1
    return %2 : i4
  ^bb2:  // pred: ^bb0
    %3 = comb.divs %arg1, %c2_i32 : i32
    %4 = call @count_ones(%arg0, %3) : (i8, i32) -> i4
    %5 = comb.extract %3 from 8 : (i32) -> i24
    %6 = comb.icmp eq %5, %c0_i24 : i24
    %7 = comb.extract %3 from 0 : (i32) -> i8
    %8 = comb.mux %6, %7, %c-1_i8 : i8
    %9 = comb.shru %arg0, %8 : i8
    %10 = call @count_ones(%9, %3) : (i8, i32) -> i4
    %11 = comb.add %4, %10 : i4
    return %11 : i4
  }
}
