// A vector with an undriven gap is handed whole to a child that reads only the driven bits.
module {
  hw.module private @ends_only(in %word : i8, out mixed : i3) {
    %0 = comb.extract %word from 5 : (i8) -> i3
    %1 = comb.extract %word from 0 : (i8) -> i3
    %2 = comb.xor %0, %1 : i3
    hw.output %2 : i3
  }
  hw.module @undriven_bits_never_read(in %a : i3, in %b : i3, out y : i3) {
    %c-3_i3 = hw.constant -3 : i3
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %c0_i3 = hw.constant 0 : i3
    %c0_i8 = hw.constant 0 : i8
    %status = llhd.sig %c0_i8 : i8
    %1 = llhd.prb %status : i8
    %child.mixed = hw.instance "child" @ends_only(word: %1: i8) -> (mixed: i3)
    %2 = llhd.sig.extract %status from %c0_i3 : <i8> -> <i3>
    llhd.drv %2, %a after %0 : i3
    %3 = llhd.sig.extract %status from %c-3_i3 : <i8> -> <i3>
    llhd.drv %3, %b after %0 : i3
    hw.output %child.mixed : i3
  }
}
