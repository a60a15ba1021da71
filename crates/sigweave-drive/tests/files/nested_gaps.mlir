// The start value fills the gaps at every level, and an overhanging slice is clipped.
hw.module @top(in %a: i3, out y: !hw.array<4xi4>) {
  %now = llhd.constant_time <0ns, 0d, 1e>
  %at_2 = hw.constant 2 : i2
  %start = hw.aggregate_constant [1 : i4, 2 : i4, 3 : i4, 4 : i4] : !hw.array<4xi4>
  %words = llhd.sig %start : !hw.array<4xi4>
  %word = llhd.sig.array_get %words[%at_2] : <!hw.array<4xi4>>
  %high = llhd.sig.extract %word from %at_2 : <i4> -> <i3>
  llhd.drv %high, %a after %now : i3
  %y = llhd.prb %words : !hw.array<4xi4>
  hw.output %y : !hw.array<4xi4>
}
