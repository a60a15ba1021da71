// A function calls itself until its arguments are equal, which never happens when just one of them is zero.
module {
  hw.module @recursion_without_bound(in %a : i8, in %b : i8, out y : i8) {
    %0 = func.call @common_divisor(%a, %b) : (i8, i8) -> i8
    hw.output %0 : i8
  }
  func.func private @common_divisor(%arg0: i8 loc("design.sv":7:61), %arg1: i8 loc("design.sv":7:76)) -> i8 {
    %0 = comb.icmp eq %arg0, %arg1 : i8
    cf.cond_br %0, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    return %arg0 : i8
  ^bb2:  // pred: ^bb0
    %1 = comb.icmp ugt %arg0, %arg1 : i8
    %2 = comb.sub %arg0, %arg1 : i8
    %3 = comb.mux %1, %2, %arg0 : i8
    %4 = comb.sub %arg1, %arg0 : i8
    %5 = comb.mux %1, %arg1, %4 : i8
    %6 = call @common_divisor(%3, %5) : (i8, i8) -> i8
    return %6 : i8
  }
}
