// expected-error @+2 {{redefinition of attribute alias id 'a'}}
#a = 1
#a = 2

// -----

// expected-error @+1 {{attribute names with a '.' are reserved for dialect-defined names}}
#a.b = 1

// -----

// expected-error @+1 {{undefined symbol alias id 'a'}}
"t.a"() {a = #a} : () -> ()
#a = 1

// -----

// expected-error @+1 {{expected location, but found '1 : i64'}}
"t.a"() : () -> () loc(#a)
#a = 1

// -----

// expected-error @+2 {{expected location, but found '1 : i64'}}
#a = 1
"t.a"() : () -> () loc(#a)

// -----

// expected-error @+1 {{operation location alias was never defined}}
"t.a"() : () -> () loc(#a)

// -----

// expected-error @+1 {{undefined symbol alias id 'a'}}
"t.a"() : () -> () loc(callsite(#a at #a))
#a = loc("x")

// -----

// expected-error @+1 {{expected string value for key 'a'}}
{-# external_resources: {z: {a: 1}} #-}

// -----

// expected-error @+1 {{expected hex string blob for key 'a' to encode alignment in first 4 bytes, but got non-power-of-2 value: 3}}
{-# dialect_resources: {builtin: {a: "0x03000000"}} #-}

// -----

// expected-error @+1 {{dialect 'nope' is unknown}}
{-# dialect_resources: {nope: {a: "0x01000000"}} #-}

// -----

// expected-error @+1 {{expected named operation to have at least 1 result}}
%a:0 = "t.a"() : () -> ()

// -----

// expected-error @+2 {{reference to invalid result number}}
%a:1 = "t.a"() : () -> i1
"t.b"(%a#1) : (i1) -> ()

// -----

// expected-error @+1 {{expected '=' after SSA name}}
%0a = "t.a"() : () -> i1

// -----

// expected-error @+1 {{empty block: expect at least a terminator}}
"t.a"() ({}, {^a:}, {^a: ^b:}) : () -> ()

// -----

// expected-error @+1 {{entry block of region may not have predecessors}}
"t.a"() ({^a: "t.b"()[^a] : () -> ()}) : () -> ()

// -----

// expected-error @+1 {{expected '{' to begin a region}}
"t.a"() () : () -> ()

// -----

// expected-error @+1 {{reference to an undefined block}}
"t.a"()[^a] : () -> ()

// -----

// expected-error @+1 {{operand #0 does not dominate this use}}
"t.a"() ({ "t.b"(%x) : (i1) -> () }) : () -> ()
"t.a"() ({ %x = "t.b"() : () -> i1 }) : () -> ()

// -----

// expected-error @+2 {{redefinition of SSA value '%x'}}
%x = "t.b"() : () -> i1
func.func @f() { %x = "t.b"() : () -> i1
return }

// -----

// expected-error @+2 {{redefinition of SSA value '%0'}}
%0 = "t.b"() : () -> i1
module { %0 = "t.b"() : () -> i1 }

// -----

// expected-error @+2 {{redefinition of SSA value '%0'}}
%0 = "t.b"() : () -> i1
"builtin.module"() ({ %0 = "t.b"() : () -> i1 }) : () -> ()

// -----

// expected-error @+1 {{expected operation name in quotes}}
"t.a"() : () -> () / x

// -----

// expected-error @+1 {{expected '"' in string literal}}
"t.a"() {a = "x
"} : () -> ()

// -----

// expected-error @+1 {{expected '}' in attribute dictionary}}
"t.a"() {a = #t.a<x // not > a comment
>} : () -> ()

// -----

// expected-error @+1 {{invalid block name in region with named arguments}}
func.func @f(%a: i1) { ^bb0: return }

// -----

// expected-error @+1 {{expected non-function type}}
func.func private @f(...)

// -----

// expected-error @+1 {{expected ':' followed by operation type}}
"t.a"() {a = 1} {b = 2} : () -> ()

// -----

// expected-error @+1 {{expected operation name in quotes}}
}

// -----

// expected-error @+1 {{expected operation name in quotes}}
^bb0:

// -----

// expected-error @+1 {{expected operation name in quotes}}
"t.a"() ({


// -----

func.func @f() {
  // expected-error @+1 {{region entry argument '%i' is already in use}}
  affine.for %i = affine_map<(d0) -> (d0)>(%i) to 10 {}
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{operand #0 does not dominate this use}}
  affine.for %i = 0 to %n {
    %n = arith.constant 1 : index
  }
  return
}

// -----

// expected-error @+1 {{custom op 'tensor' is unknown}}
tensor<4xf32>

// -----

// expected-error @+1 {{invalid SSA name}}
#map = affine_map<(i) -> (%)>

// -----

// expected-error @+1 {{unexpected character '.'}}
func.func private @f(..)

// -----

"t.a"() {a = #test.blob<a>} : () -> ()
// expected-error @+1 {{the resources of dialect 'test' cannot be kept}}
{-# dialect_resources: {test: {a: "0x01000000"}} #-}

// -----

"t.scope"() ({
  // expected-error @+1 {{requires an ancestor op with AutomaticAllocationScope trait}}
  %0 = memref.alloca() : memref<f32>
}) : () -> ()

// -----

"t.scope"() ({
^bb0(%n: index):
  // expected-error @+1 {{operand cannot be used as a symbol}}
  affine.for %i = 0 to %n {}
}) : () -> ()

// -----

affine.for %i = 0 to 4 {
  %n = "shape.add"(%i, %i) : (index, index) -> index
  // expected-error @+1 {{operand cannot be used as a symbol}}
  affine.for %j = 0 to %n {}
}

// -----

// expected-error @+1 {{attribute 'mapping' failed to satisfy constraint}}
scf.forall (%i) in (4) {} {mapping = [1]}

// -----

func.func private @g() -> i64
// expected-note @+3 {{op result types: 'i32'}}
// expected-note @+2 {{function result types: 'i64'}}
// expected-error @+1 {{result type mismatch at index 0}}
%0 = func.call @g() : () -> i32

// -----

func.func @f(%i: index) {
  // expected-error @+1 {{expected result #0 of each region to be 'i64'}}
  %0 = scf.index_switch %i -> i64
  default {
    // expected-note @+1 {{default region returns 'index' here}}
    scf.yield %i : index
  }
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @+1 {{expected each region to return 0 values, but case region #0 returns 1}}
  scf.index_switch %i
  case 1 {
    // expected-note @+1 {{see yield operation here}}
    scf.yield %i : index
  }
  default {}
  return
}
