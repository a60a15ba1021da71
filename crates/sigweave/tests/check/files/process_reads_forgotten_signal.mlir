// Nothing drives `forgotten`, which is no reason to take it for a constant.
hw.module @process_reads_forgotten_signal(in %a : i4, out y : i4) {
  %now = llhd.constant_time <0ns, 0d, 1e>
  %zero = hw.constant 0 : i4
  %forgotten = llhd.sig %zero : i4
  %y = llhd.combinational -> i4 {
    %0 = llhd.prb %forgotten : i4
    %1 = comb.add %a, %0 : i4
    llhd.yield %1 : i4
  }
  hw.output %y : i4
}
