// A vector depends on itself, and one of its bits lies on a true cycle.
module {
  hw.module @cycle_through_one_bit(in %a : i4, in %start : i1, out y : i4) {
    %c1_i2 = hw.constant 1 : i2
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %c0_i2 = hw.constant 0 : i2
    %c0_i4 = hw.constant 0 : i4
    %chain = llhd.sig %c0_i4 : i4
    %1 = llhd.sig.extract %chain from %c0_i2 : <i4> -> <i1>
    llhd.drv %1, %start after %0 : i1
    %2 = llhd.sig.extract %chain from %c1_i2 : <i4> -> <i3>
    %3 = comb.extract %a from 1 : (i4) -> i3
    %4 = llhd.prb %chain : i4
    %5 = comb.extract %4 from 2 : (i4) -> i1
    %6 = comb.extract %4 from 1 : (i4) -> i1
    %7 = comb.and %5, %6 : i1
    %8 = comb.extract %4 from 0 : (i4) -> i1
    %9 = comb.concat %5, %7, %8 : i1, i1, i1
    %10 = comb.xor %3, %9 : i3
    llhd.drv %2, %10 after %0 : i3
    %11 = comb.and %4, %a : i4
    hw.output %11 : i4
  }
}
