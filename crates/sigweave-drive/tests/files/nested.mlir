// Slices, elements and fields meet in one drive, whichever alias they come through.
!pair = !hw.struct<tag: i4, words: !hw.array<3xi2>>
hw.module @top(in %a: i1, in %b: i3, in %word: i2, in %words: !hw.array<2xi2>, out y: !pair) {
  %now = llhd.constant_time <0ns, 0d, 1e>
  %at_0 = hw.constant 0 : i2
  %at_1 = hw.constant 1 : i2
  %pair = llhd.sig : <!pair>
  %tag = llhd.sig.struct_extract %pair["tag"] : <!pair>
  %alias = llhd.sig.struct_extract %pair["tag"] : <!pair>
  %low = llhd.sig.extract %tag from %at_0 : <i4> -> <i1>
  %high = llhd.sig.extract %alias from %at_1 : <i4> -> <i3>
  llhd.drv %low, %a after %now : i1
  llhd.drv %high, %b after %now : i3
  %all = llhd.sig.struct_extract %pair["words"] : <!pair>
  %first = llhd.sig.array_get %all[%at_0] : <!hw.array<3xi2>>
  %rest = llhd.sig.array_slice %all at %at_1 : <!hw.array<3xi2>> -> <!hw.array<2xi2>>
  llhd.drv %first, %word after %now : i2
  llhd.drv %rest, %words after %now : !hw.array<2xi2>
  %y = llhd.prb %pair : !pair
  hw.output %y : !pair
}
