// Two continuous assignments to slices of one wire overlap in a single bit.
module {
  hw.module @overlapping_slice_drivers(in %a : i5, in %b : i4, out y : i8) {
    %c-1_i8 = hw.constant -1 : i8
    %c-4_i3 = hw.constant -4 : i3
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %c0_i3 = hw.constant 0 : i3
    %c0_i8 = hw.constant 0 : i8
    %bus = llhd.sig %c0_i8 : i8
    %1 = llhd.sig.extract %bus from %c0_i3 : <i8> -> <i5>
    llhd.drv %1, %a after %0 : i5
    %2 = llhd.sig.extract %bus from %c-4_i3 : <i8> -> <i4>
    llhd.drv %2, %b after %0 : i4
    %3 = llhd.prb %bus : i8
    %4 = comb.xor %3, %c-1_i8 : i8
    hw.output %4 : i8
  }
}
