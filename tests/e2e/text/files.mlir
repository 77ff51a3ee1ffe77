!a = i1
#a = !a
"t.a"() {a = #a} : () -> !a

// -----

"t.a"() ({^bb0(%a: i1 loc(#a), %b: i1 loc("q"("z":1:1))): "t.b"() : () -> () loc(#b)}) : () -> () loc(#a)
#a = loc("x")
#b = loc(callsite(#a at "y"))

// -----

"t.a"() <{a = affine_map<() -> (1)>}> {b = affine_map<() -> (2)>} : () -> ()
"t.a"() <{a = affine_map<() -> (3)>, c = affine_map<() -> (2)>}> : () -> ()

// -----

"t.a"() <{a = distinct[0]<>, b = distinct[1]<1>}> {b = distinct[2]<>} : () -> ()

// -----

"t.a"() <{a = dense_resource<b> : tensor<1xi8>}> ({ "t.b"() {a = dense_resource<c> : tensor<1xi8>, d = distinct[5]<>} : () -> () }) {a = dense_resource<a> : tensor<1xi8>, d = distinct[4]<>} : () -> ()
{-# dialect_resources: {builtin: {a: "0x0100000001", b: "0x0100000002", c: "0x0100000003"}} #-}

// -----

"t.a"() <1> : () -> ()
"t.a"() <{}> : () -> ()
"t.a"() <[affine_map<() -> (1)>]> : () -> ()

// -----

{-# #-}

// -----

{-# external_resources: {z: {a: true}, b: {c: "x\n", "d e": "0x0800000001"}, z: {q: false}, e: {}} #-}

// -----

{-# external_resources: {mlir_reproducer: {pipeline: "builtin.module(cse)", disable_threading: true, verify_each: true}} #-}

// -----

"t.a"() {a = dense_resource<a> : tensor<0xi8>} : () -> ()
{-# dialect_resources: {builtin: {a: "0x01000000"}} #-}

// -----

{-# dialect_resources: {builtin: {a: "0x0100000001"}} #-}
"t.a"() {a = dense_resource<a> : tensor<1xi8>} : () -> ()

// -----

%a:2, %b = "t.a"() : () -> (i1, i2, i3)
"t.b"(%a#1, %a, %b#0, %c#1) : (i2, i1, i3, f32) -> ()
%c:2 = "t.a"() : () -> (i1, f32)

// -----

%a = "t.a"(%a) : (i1) -> i1

// -----

%a-b.$ = "t.a"() : () -> i1
"t.b"(%a-b.$ #0) : (i1) -> ()

// -----

"t.a"() ({^a: "t.b"()[^b, ^b, ^c] : () -> () ^c: "t.b"()[^b] : () -> () ^b(%x: i1): "t.b"()[^b, ^c] : () -> () ^d: "t.c"() : () -> ()}) : () -> ()

// -----

"t.a"() ({ "t.b"(%x) : (i1) -> () }) : () -> ()
%x = "t.b"() : () -> i1

// -----

module {}
module {}

// -----

module @a attributes {t.x = 1} {} loc("here")

// -----

builtin.module { ^bb0: }

// -----

"t.a"() {} : () -> () // é

// -----

#m = affine_map<(d0) -> (d0 + 1)>
!i = i32
"t.a"() {a = #t.a<#m, !i>} : () -> !t.a<!i>

// -----

!f = (i1) -> i1
func.func private @f(!f) -> !f
"t.a"() : () -> !f

// -----

!f = () -> ()
"t.a"() : !f

// -----

func.func private @f(i1 {t.a} loc("x"), i2) -> (i1 {t.b = 1})
func.func @g(%a: i1 {t.a} loc("x")) attributes {no_inline, z} { func.return loc("r") } loc("g")

// -----

func.func @f() { ^bb0: return }

// -----

func.func private @f(%a: i1)

// -----

func.func @f(i1) { ^bb0(%a: i1): return }

// -----

"func.func"() ({}) {sym_name = "f", function_type = () -> (), sym_visibility = "private"} : () -> ()

// -----

"func.func"() <{sym_name = "f", function_type = () -> (), sym_visibility = "private", other = 1}> ({}) {sym_name = "g"} : () -> ()

// -----

%0 = arith.constant dense<1> : tensor<1xi32>
%1 = arith.constant {a} 1.0
%2 = arith.constant -1 : i128
%3 = arith.constant true

// -----

%0 = "t.a"() : () -> i1
%1:2 = builtin.unrealized_conversion_cast %0 : i1 to i2, i3 {a}
%2 = unrealized_conversion_cast to i2

// -----

func.func @f(%a: index) { scf.for %i = %a to %a step %a { } loc("l")
 scf.for %i = %a to %a step %a { scf.yield loc("y") }
 %c = arith.constant true
 scf.if %c { }
 return }

// -----

"func.func"() <{sym_name = "f", function_type = (memref<1xf32, affine_map<(d0) -> (d0+1)>>) -> (), arg_attrs = [{t.a = affine_map<() -> (7)>}]}> ({^a(%a: memref<1xf32, affine_map<(d0) -> (d0+1)>>):
 "t.a"() {a = affine_map<() -> (2)>} : () -> memref<1xf32, affine_map<(d0) -> (d0+2)>>
 "func.return"() : () -> ()}) {t.z = affine_map<() -> (3)>} : () -> ()

// -----

"t.a"() : () -> () loc(fused<#t.di<1>>["a":1:1]) 
"t.a"() : () -> () loc(unknown)
