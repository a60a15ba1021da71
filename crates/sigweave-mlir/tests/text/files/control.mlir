// Signals, processes and control flow.
llhd.global_signal @plain : i8
llhd.global_signal @started : i8 init {
  %0 = hw.constant 9 : i8
  llhd.yield %0 : i8
}

func.func private @declared(i8) -> i8

func.func @flow(%a: i8, %c: i1) -> i8 {
  %0 = scf.if %c -> (i8) {
    scf.yield %a : i8
  } else {
    %1 = func.call @declared(%a) : (i8) -> i8
    scf.yield %1 : i8
  }
  scf.if %c {
  } {note}
  %1 = scf.for unsigned %i = %a to %a step %a iter_args(%x = %0) -> (i8) : i8 {
    scf.yield %i : i8
  }
  %2:2 = scf.while (%x = %a) : (i8) -> (i8, i1) {
    scf.condition(%c) %x, %c : i8, i1
  } do {
  ^body(%y: i8, %z: i1):
    scf.yield %y : i8
  } attributes {note}
  %3 = scf.execute_region -> i8 {
    cf.br ^end
  ^end:
    scf.yield %2#0 : i8
  }
  cf.switch %a : i8, [default: ^test, -3: ^done(%1 : i8), 4: ^never]
^test:
  cf.cond_br %2#1, ^done(%3 : i8), ^test
^never:
  ub.unreachable
^done(%result: i8):
  return %result : i8
}

llhd.coroutine private @task(%r: !llhd.ref<i8>) -> i8 {
  %0 = llhd.prb %r : i8
  llhd.wait (%0 : i8), ^go
^go:
  llhd.return %0 : i8
}

hw.module @signals(in %a : i8, in %i : i3, in %c : i1, in %r : !llhd.ref<!hw.struct<f: !hw.array<8xi8>>>) {
  %t = llhd.constant_time <1500ps, 2d, 3e>
  %s = llhd.sig name "a signal" %a {note} : <i8>
  %bare = llhd.sig : <i8>
  %g = llhd.get_global_signal @started : <i8>
  %o = llhd.output "o" %a after %t : i8
  %0 = llhd.sig.struct_extract %r["f"] : <!hw.struct<f: !hw.array<8xi8>>>
  %1 = llhd.sig.array_slice %0 at %i : <!hw.array<8xi8>> -> <!hw.array<2xi8>>
  %2 = llhd.sig.array_get %1[%c] : <!hw.array<2xi8>>
  %3 = llhd.sig.extract %2 from %i : <i8> -> <i1>
  %4 = llhd.delay %a by <0ns, 1d, 0e> : i8
  llhd.drv %3, %c after %t if %c : i1
  %5 = llhd.process -> i8 attributes {note} {
    %now = llhd.current_time
    %count = llhd.time_to_int %now
    %delay = llhd.int_to_time %count
    %read = llhd.call_coroutine @task(%s) : (!llhd.ref<i8>) -> i8
    llhd.wait yield (%a : i8), delay %delay, (%c, %i : i1, i3), ^next(%read : i8)
  ^next(%kept: i8):
    llhd.halt %kept : i8
  }
  %6 = llhd.combinational -> i8 {
    llhd.yield %5 : i8
  }
  llhd.final {
    llhd.halt
  }
}
