// The top takes its defaults. The external module gets a declaration for each shape of its ports.
!word = !hw.int<#hw.param.decl.ref<"WIDTH">>
hw.module.extern @cell<WIDTH: i32, STYLE: none>(in %d: !word, out q: !word)

hw.module @top<WIDTH: i32 = 4>(in %a: !word, in %b: i2, out x: !word, out y: i2, out z: i2) {
  %x = hw.instance "wide" @cell<WIDTH: i32 = #hw.param.decl.ref<"WIDTH">, STYLE: none = "fast">(d: %a: !word) -> (q: !word)
  %y = hw.instance "fast" @cell<WIDTH: i32 = 2, STYLE: none = "fast">(d: %b: i2) -> (q: i2)
  %z = hw.instance "slow" @cell<WIDTH: i32 = 2, STYLE: none = "slow">(d: %b: i2) -> (q: i2)
  hw.output %x, %y, %z : !word, i2, i2
}
