// A vector is read as a whole although one bit between two driven slices has no driver.
module {
  hw.module @read_of_undriven_bit(in %a : i3, in %b : i4, out parity : i1) {
    %c-4_i3 = hw.constant -4 : i3
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %c0_i3 = hw.constant 0 : i3
    %c0_i8 = hw.constant 0 : i8
    %status = llhd.sig %c0_i8 : i8
    %1 = llhd.sig.extract %status from %c0_i3 : <i8> -> <i3>
    llhd.drv %1, %a after %0 : i3
    %2 = llhd.sig.extract %status from %c-4_i3 : <i8> -> <i4>
    llhd.drv %2, %b after %0 : i4
    %3 = llhd.prb %status : i8
    %4 = comb.parity %3 : i8
    hw.output %4 : i1
  }
}
