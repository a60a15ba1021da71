// One parent only reads its child's signal. The other drives a field of it, and gets a copy of the child.
!pair = !hw.struct<high: i2, low: i2>
hw.module private @child(in %state: i2, out state: !llhd.ref<!pair>) {
  %now = llhd.constant_time <0ns, 0d, 1e>
  %start = hw.aggregate_constant [1 : i2, 2 : i2] : !pair
  %pair = llhd.sig %start : !pair
  %low = llhd.sig.struct_extract %pair["low"] : <!pair>
  llhd.drv %low, %state after %now : i2
  hw.output %pair : !llhd.ref<!pair>
}

hw.module @top(in %a: i2, in %b: i2, out x: !pair, out y: !pair) {
  %now = llhd.constant_time <0ns, 0d, 1e>
  %read = hw.instance "read" @child(state: %a: i2) -> (state: !llhd.ref<!pair>)
  %driven = hw.instance "driven" @child(state: %a: i2) -> (state: !llhd.ref<!pair>)
  %high = llhd.sig.struct_extract %driven["high"] : <!pair>
  llhd.drv %high, %b after %now : i2
  %x = llhd.prb %read : !pair
  %y = llhd.prb %driven : !pair
  hw.output %x, %y : !pair, !pair
}
