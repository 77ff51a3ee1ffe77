// A dead cycle goes. A name in an attribute, a type or an unknown op keeps its symbol.
// RUN: --symbol-dce --allow-unregistered-dialect
// COUNT 0: @ping
// COUNT 0: @pong
// COUNT 0: @nested
// COUNT 4: func.func private
module attributes {my.entry = @on_module} {
  func.func private @on_module()
  func.func private @in_attribute()
  func.func private @in_type()
  func.func private @in_unknown()
  func.func nested @nested()
  func.func private @ping() {
    call @pong() : () -> ()
    return
  }
  func.func private @pong() {
    call @ping() : () -> ()
    return
  }
  func.func @main(%x: !my.pointer<@in_type>) attributes {hooks = [{run = @in_attribute}]} {
    "my.box"() ({
      "my.use"() {target = @in_unknown} : () -> ()
    }) : () -> ()
    return
  }
}
// -----
// A name means the symbol of the nearest table, and a nested name keeps the tables on its way.
// RUN: --symbol-dce
// COUNT 0: i8
// COUNT 1: @same(i16)
// COUNT 1: @deep(i32)
// COUNT 0: @unused
func.func private @same(i8)
module @inner {
  func.func private @same(i16)
  func.func @user() attributes {uses = @same} {
    return
  }
}
module @hidden attributes {sym_visibility = "private"} {
  func.func nested @deep(i32)
  func.func nested @shallow(i8)
}
module @unused attributes {sym_visibility = "private"} {
}
func.func @main() attributes {uses = @hidden::@deep} {
  return
}
// -----
// Ops outside the anchor may name its nested symbols.
// RUN: --pass-pipeline=builtin.module(builtin.module(symbol-dce))
// COUNT 1: @kept
// COUNT 0: @erased
module {
  module @inner {
    func.func nested @kept()
    func.func private @erased()
  }
}
