// One child derives valid from ready and the other derives ready from valid.
module {
  hw.module private @sender(in %pending : i1, in %ready : i1, out valid : i1) {
    %0 = comb.and %pending, %ready : i1
    hw.output %0 : i1
  }
  hw.module private @receiver(in %space : i1, in %valid : i1, out ready : i1) {
    %0 = comb.xor %space, %valid : i1
    hw.output %0 : i1
  }
  hw.module @cycle_through_instances(in %pending : i1, in %space : i1, out transfer : i1) {
    %front.valid = hw.instance "front" @sender(pending: %pending: i1, ready: %back.ready: i1) -> (valid: i1) {sv.namehint = "valid"}
    %back.ready = hw.instance "back" @receiver(space: %space: i1, valid: %front.valid: i1) -> (ready: i1) {sv.namehint = "ready"}
    %0 = comb.and %front.valid, %back.ready : i1
    hw.output %0 : i1
  }
}
