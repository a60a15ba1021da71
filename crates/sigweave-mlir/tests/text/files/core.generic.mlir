// What CIRCT prints for core.mlir in the generic form.
#loc = loc("core.mlir":6:64)
#loc1 = loc("core.mlir":54:73)
"builtin.module"() ({
  "hw.module"() <{module_type = !hw.modty<input a : i8, input "b b" : i8, input s : i1, output "y y" : i8>, parameters = [], result_locs = [#loc], sym_name = "logic"}> ({
  ^bb0(%arg8: i8, %arg9: i8, %arg10: i1):
    %33 = "hw.constant"() <{value = -3 : i8}> {sv.namehint = "k"} : () -> i8
    %34 = "hw.constant"() <{value = 590295810358705651696 : i72}> : () -> i72
    %35 = "hw.constant"() <{value = 0 : i0}> : () -> i0
    %36 = "comb.add"(%arg8, %arg9, %33) <{twoState}> {keep, sv.namehint = "sum"} : (i8, i8, i8) -> i8
    %37 = "comb.sub"(%arg8, %arg9) : (i8, i8) -> i8
    %38 = "comb.mul"(%arg8, %arg9) : (i8, i8) -> i8
    %39 = "comb.divu"(%arg8, %arg9) : (i8, i8) -> i8
    %40 = "comb.divs"(%arg8, %arg9) : (i8, i8) -> i8
    %41 = "comb.modu"(%arg8, %arg9) : (i8, i8) -> i8
    %42 = "comb.mods"(%arg8, %arg9) : (i8, i8) -> i8
    %43 = "comb.and"(%arg8) : (i8) -> i8
    %44 = "comb.or"(%arg8, %arg9) : (i8, i8) -> i8
    %45 = "comb.xor"(%arg8, %56) : (i8, i8) -> i8
    %46 = "comb.shl"(%arg8, %arg9) : (i8, i8) -> i8
    %47 = "comb.shru"(%arg8, %arg9) <{twoState}> : (i8, i8) -> i8
    %48 = "comb.shrs"(%arg8, %arg9) : (i8, i8) -> i8
    %49 = "comb.icmp"(%arg8, %arg9) <{predicate = 12 : i64, twoState}> : (i8, i8) -> i1
    %50 = "comb.parity"(%arg8) <{twoState}> : (i8) -> i1
    %51 = "comb.replicate"(%arg10) : (i1) -> i4
    %52 = "comb.reverse"(%arg8) : (i8) -> i8
    %53 = "comb.truth_table"(%arg10, %49) <{lookupTable = array<i1: true, false, false, false>}> : (i1, i1) -> i1
    %54 = "comb.concat"(%arg8, %arg10, %35) : (i8, i1, i0) -> i9
    %55 = "comb.extract"(%34) <{lowBit = 60 : i32}> : (i72) -> i8
    %56 = "comb.mux"(%arg10, %arg8, %arg9) <{twoState}> : (i1, i8, i8) -> i8
    %57 = "hw.wire"(%36) <{inner_sym = #hw<innerSym@w>, name = "a wire"}> : (i8) -> i8
    "hw.output"(%57) : (i8) -> ()
  }) {note = [1, "two"]} : () -> ()
  "hw.module"() <{module_type = !hw.modty<input i : i2, input x : i3, input y : i5, input z : i1>, parameters = [], sym_name = "aggregates", sym_visibility = "private"}> ({
  ^bb0(%arg4: i2, %arg5: i3, %arg6: i5, %arg7: i1):
    %17 = "hw.aggregate_constant"() <{fields = [[1 : i3, 2 : i5], [3 : i3, -1 : i5]]}> : () -> !hw.array<2xstruct<high: i3, "low part": i5>>
    %18 = "hw.struct_create"(%arg5, %arg6) : (i3, i5) -> !hw.struct<high: i3, "low part": i5>
    %19:2 = "hw.struct_explode"(%18) : (!hw.struct<high: i3, "low part": i5>) -> (i3, i5)
    %20 = "hw.struct_extract"(%18) <{fieldIndex = 1 : i32}> : (!hw.struct<high: i3, "low part": i5>) -> i5
    %21 = "hw.struct_inject"(%18, %arg5) <{fieldIndex = 0 : i32}> : (!hw.struct<high: i3, "low part": i5>, i3) -> !hw.struct<high: i3, "low part": i5>
    %22 = "hw.array_create"(%18, %21) : (!hw.struct<high: i3, "low part": i5>, !hw.struct<high: i3, "low part": i5>) -> !hw.array<2xstruct<high: i3, "low part": i5>>
    %23 = "hw.array_concat"(%17, %22) : (!hw.array<2xstruct<high: i3, "low part": i5>>, !hw.array<2xstruct<high: i3, "low part": i5>>) -> !hw.array<4xstruct<high: i3, "low part": i5>>
    %24 = "hw.array_get"(%23, %arg4) : (!hw.array<4xstruct<high: i3, "low part": i5>>, i2) -> !hw.struct<high: i3, "low part": i5>
    %25 = "hw.array_slice"(%23, %arg4) : (!hw.array<4xstruct<high: i3, "low part": i5>>, i2) -> !hw.array<1xstruct<high: i3, "low part": i5>>
    %26 = "hw.array_inject"(%23, %arg4, %24) : (!hw.array<4xstruct<high: i3, "low part": i5>>, i2, !hw.struct<high: i3, "low part": i5>) -> !hw.array<4xstruct<high: i3, "low part": i5>>
    %27 = "hw.array_get"(%25, %arg7) : (!hw.array<1xstruct<high: i3, "low part": i5>>, i1) -> !hw.struct<high: i3, "low part": i5>
    %28 = "hw.union_create"(%arg5) <{fieldIndex = 1 : i32}> : (i3) -> !hw.union<raw: i8, part: i3 offset 2>
    %29 = "hw.union_extract"(%28) <{fieldIndex = 0 : i32}> : (!hw.union<raw: i8, part: i3 offset 2>) -> i8
    %30 = "hw.bitcast"(%arg4) : (i2) -> !hw.enum<IDLE, BUSY, DONE>
    %31 = "hw.enum.constant"() <{field = #hw.enum.field<DONE, !hw.enum<IDLE, BUSY, DONE>>}> : () -> !hw.enum<IDLE, BUSY, DONE>
    %32 = "hw.enum.cmp"(%30, %31) : (!hw.enum<IDLE, BUSY, DONE>, !hw.enum<IDLE, BUSY, DONE>) -> i1
    "hw.output"() : () -> ()
  }) : () -> ()
  "hw.module.extern"() <{module_type = !hw.modty<input d : !hw.int<#hw.param.decl.ref<"W">>>, parameters = [#hw.param.decl<"W": i32 = 8> : i32, #hw.param.decl<"MODE": none = "fast">, #hw.param.decl<"GAIN": f64> : f64], port_locs = [#loc1], sym_name = "vendor", verilogName = "VENDOR"}> ({
  }) : () -> ()
  "hw.module"() <{module_type = !hw.modty<input d : i4>, parameters = [#hw.param.decl<"N": i32> : i32], sym_name = "parametric"}> ({
  ^bb0(%arg3: i4):
    %16 = "hw.param.value"() <{value = #hw.param.expr.clog2<#hw.param.expr.mul<#hw.param.decl.ref<"N">, 2>> : i32}> : () -> i32
    "hw.instance"(%arg3) <{argNames = ["d"], doNotPrint, inner_sym = #hw<innerSym@i>, instanceName = "an instance", moduleName = @vendor, parameters = [#hw.param.decl<"W": i32 = 4> : i32, #hw.param.decl<"MODE": none = "slow">, #hw.param.decl<"GAIN": f64 = 1.500000e+00> : f64], resultNames = []}> : (i4) -> ()
    "hw.output"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (i8, i8, index) -> (i8, i1), sym_name = "arithmetic"}> ({
  ^bb0(%arg0: i8, %arg1: i8, %arg2: index):
    %0 = "arith.constant"() <{value = 7 : i8}> : () -> i8
    %1 = "arith.constant"() <{value = -1 : index}> : () -> index
    %2 = "arith.addi"(%arg0, %0) <{overflowFlags = #arith.overflow<nsw>}> : (i8, i8) -> i8
    %3 = "arith.shrsi"(%arg0, %arg1) : (i8, i8) -> i8
    %4 = "arith.minsi"(%arg0, %arg1) : (i8, i8) -> i8
    %5 = "arith.floordivsi"(%arg0, %arg1) : (i8, i8) -> i8
    %6 = "arith.cmpi"(%arg0, %arg1) <{predicate = 6 : i64}> : (i8, i8) -> i1
    %7 = "arith.select"(%6, %arg0, %arg1) : (i1, i8, i8) -> i8
    %8 = "arith.extsi"(%arg0) : (i8) -> i12
    %9 = "arith.extui"(%arg0) : (i8) -> i12
    %10 = "arith.trunci"(%arg0) <{overflowFlags = #arith.overflow<none>}> : (i8) -> i2
    %11 = "arith.index_cast"(%arg2) : (index) -> i8
    %12 = "arith.muli"(%arg2, %1) <{overflowFlags = #arith.overflow<none>}> : (index, index) -> index
    %13 = "math.ipowi"(%arg0, %arg1) : (i8, i8) -> i8
    %14 = "math.ctlz"(%arg0) : (i8) -> i8
    %15 = "ub.poison"() <{value = #ub.poison}> : () -> i8
    "func.return"(%7, %6) : (i8, i1) -> ()
  }) : () -> ()
}) : () -> ()
