// What CIRCT prints for control.mlir in the generic form.
"builtin.module"() ({
  "llhd.global_signal"() <{sym_name = "plain", type = i8}> ({
  }) : () -> ()
  "llhd.global_signal"() <{sym_name = "started", type = i8}> ({
    %24 = "hw.constant"() <{value = 9 : i8}> : () -> i8
    "llhd.yield"(%24) : (i8) -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i8) -> i8, sym_name = "declared", sym_visibility = "private"}> ({
  }) : () -> ()
  "func.func"() <{function_type = (i8, i1) -> i8, sym_name = "flow"}> ({
  ^bb0(%arg5: i8, %arg6: i1):
    %18 = "scf.if"(%arg6) ({
      "scf.yield"(%arg5) : (i8) -> ()
    }, {
      %23 = "func.call"(%arg5) <{callee = @declared}> : (i8) -> i8
      "scf.yield"(%23) : (i8) -> ()
    }) : (i1) -> i8
    "scf.if"(%arg6) ({
      "scf.yield"() : () -> ()
    }, {
    }) {note} : (i1) -> ()
    %19 = "scf.for"(%arg5, %arg5, %arg5, %18) <{unsignedCmp}> ({
    ^bb0(%arg10: i8, %arg11: i8):
      "scf.yield"(%arg10) : (i8) -> ()
    }) : (i8, i8, i8, i8) -> i8
    %20:2 = "scf.while"(%arg5) ({
    ^bb0(%arg9: i8):
      "scf.condition"(%arg6, %arg9, %arg6) : (i1, i8, i1) -> ()
    }, {
    ^bb0(%arg7: i8, %arg8: i1):
      "scf.yield"(%arg7) : (i8) -> ()
    }) {note} : (i8) -> (i8, i1)
    %21 = "scf.execute_region"() ({
      "cf.br"()[^bb1] : () -> ()
    ^bb1:  // pred: ^bb0
      "scf.yield"(%20#0) : (i8) -> ()
    }) : () -> i8
    "cf.switch"(%arg5, %19)[^bb1, ^bb3, ^bb2] <{case_operand_segments = array<i32: 1, 0>, case_values = dense<[-3, 4]> : vector<2xi8>, operandSegmentSizes = array<i32: 1, 0, 1>}> : (i8, i8) -> ()
  ^bb1:  // 2 preds: ^bb0, ^bb1
    "cf.cond_br"(%20#1, %21)[^bb3, ^bb1] <{operandSegmentSizes = array<i32: 1, 1, 0>}> : (i1, i8) -> ()
  ^bb2:  // pred: ^bb0
    "ub.unreachable"() : () -> ()
  ^bb3(%22: i8):  // 2 preds: ^bb0, ^bb1
    "func.return"(%22) : (i8) -> ()
  }) : () -> ()
  "llhd.coroutine"() <{function_type = (!llhd.ref<i8>) -> i8, sym_name = "task", sym_visibility = "private"}> ({
  ^bb0(%arg4: !llhd.ref<i8>):
    %17 = "llhd.prb"(%arg4) : (!llhd.ref<i8>) -> i8
    "llhd.wait"(%17)[^bb1] <{operandSegmentSizes = array<i32: 0, 0, 1, 0>}> : (i8) -> ()
  ^bb1:  // pred: ^bb0
    "llhd.return"(%17) : (i8) -> ()
  }) : () -> ()
  "hw.module"() <{module_type = !hw.modty<input a : i8, input i : i3, input c : i1, input r : !llhd.ref<!hw.struct<f: !hw.array<8xi8>>>>, parameters = [], sym_name = "signals"}> ({
  ^bb0(%arg0: i8, %arg1: i3, %arg2: i1, %arg3: !llhd.ref<!hw.struct<f: !hw.array<8xi8>>>):
    %0 = "llhd.constant_time"() <{value = #llhd.time<1500ps, 2d, 3e>}> : () -> !llhd.time
    %1 = "llhd.sig"(%arg0) <{name = "a signal"}> {note} : (i8) -> !llhd.ref<i8>
    %2 = "llhd.sig"() <{name = "bare"}> : () -> !llhd.ref<i8>
    %3 = "llhd.get_global_signal"() <{global_name = @started}> : () -> !llhd.ref<i8>
    %4 = "llhd.output"(%arg0, %0) <{name = "o"}> : (i8, !llhd.time) -> !llhd.ref<i8>
    %5 = "llhd.sig.struct_extract"(%arg3) <{field = "f"}> : (!llhd.ref<!hw.struct<f: !hw.array<8xi8>>>) -> !llhd.ref<!hw.array<8xi8>>
    %6 = "llhd.sig.array_slice"(%5, %arg1) : (!llhd.ref<!hw.array<8xi8>>, i3) -> !llhd.ref<!hw.array<2xi8>>
    %7 = "llhd.sig.array_get"(%6, %arg2) : (!llhd.ref<!hw.array<2xi8>>, i1) -> !llhd.ref<i8>
    %8 = "llhd.sig.extract"(%7, %arg1) : (!llhd.ref<i8>, i3) -> !llhd.ref<i1>
    %9 = "llhd.delay"(%arg0) <{delay = #llhd.time<0ns, 1d, 0e>}> : (i8) -> i8
    "llhd.drv"(%8, %arg2, %0, %arg2) : (!llhd.ref<i1>, i1, !llhd.time, i1) -> ()
    %10 = "llhd.process"() ({
      %12 = "llhd.current_time"() : () -> !llhd.time
      %13 = "llhd.time_to_int"(%12) : (!llhd.time) -> i64
      %14 = "llhd.int_to_time"(%13) : (i64) -> !llhd.time
      %15 = "llhd.call_coroutine"(%1) <{callee = @task}> : (!llhd.ref<i8>) -> i8
      "llhd.wait"(%arg0, %14, %arg2, %arg1, %15)[^bb1] <{operandSegmentSizes = array<i32: 1, 1, 2, 1>}> : (i8, !llhd.time, i1, i3, i8) -> ()
    ^bb1(%16: i8):  // pred: ^bb0
      "llhd.halt"(%16) : (i8) -> ()
    }) {note} : () -> i8
    %11 = "llhd.combinational"() ({
      "llhd.yield"(%10) : (i8) -> ()
    }) : () -> i8
    "llhd.final"() ({
      "llhd.halt"() : () -> ()
    }) : () -> ()
    "hw.output"() : () -> ()
  }) : () -> ()
}) : () -> ()
