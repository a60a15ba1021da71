// The code after the loop sees the counter of whichever trip left it.
hw.module @top(in %stop: i1, out y: i2) {
  %zero = hw.constant 0 : i2
  %one = hw.constant 1 : i2
  %y = llhd.combinational -> i2 {
    cf.br ^header(%zero : i2)
  ^header(%i: i2):
    %more = comb.icmp ult %i, %one : i2
    cf.cond_br %more, ^body, ^exit
  ^body:
    %next = comb.add %i, %one : i2
    cf.cond_br %stop, ^exit, ^header(%next : i2)
  ^exit:
    llhd.yield %i : i2
  }
  hw.output %y : i2
}
