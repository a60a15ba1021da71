// A pad is driven or released, and read back; the LLHD no longer says when it is released.
module {
  hw.module @tristate_pad(in %enable : i1, in %sent : i1, out seen : i1, in %pad : !llhd.ref<i1>) {
    %0 = llhd.constant_time <0ns, 0d, 1e>
    %false = hw.constant false
    %sent_0 = llhd.sig name "sent" %false : i1
    %pad_1 = llhd.sig name "pad" %false : i1
    %1 = llhd.prb %sent_0 : i1
    %2 = comb.and %enable, %1 : i1
    llhd.drv %pad_1, %2 after %0 : i1
    %3 = llhd.prb %pad_1 : i1
    llhd.drv %sent_0, %sent after %0 : i1
    %4 = llhd.prb %pad : i1
    llhd.drv %pad_1, %4 after %0 : i1
    hw.output %3 : i1
  }
}
