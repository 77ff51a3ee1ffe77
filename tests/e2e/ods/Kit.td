// A dialect with one of everything that the loader and the importer handle.
// After a change, run tests/oracle/ods_fixture.py --write.

include "mlir/Dialect/Arith/IR/ArithBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
include "mlir/IR/PatternBase.td"
include "mlir/Interfaces/CallInterfaces.td"
include "mlir/Interfaces/FunctionInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/LoopLikeInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Kit : Dialect {
  let name = "kit";
  let summary = "A kit of parts";
  let useDefaultTypePrinterParser = 1;
  let useDefaultAttributePrinterParser = 1;
}

def Kit_Box : TypeDef<Kit, "Box"> {
  let mnemonic = "box";
  let parameters = (ins "::mlir::Type":$content, DefaultValuedParameter<"unsigned", "1">:$depth);
  let assemblyFormat = "`<` $content (`,` $depth^)? `>`";
}

def Kit_Token : TypeDef<Kit, "Token"> {
  let mnemonic = "token";
}

def Kit_Grid : TypeDef<Kit, "Grid"> {
  let mnemonic = "grid";
  let parameters = (ins ArrayRefParameter<"int64_t">:$shape);
  let hasCustomAssemblyFormat = 1;
}

def Kit_Mode : I32EnumAttr<"Mode", "how to mix", [
  I32EnumAttrCase<"Fast", 0, "fast">, I32EnumAttrCase<"Self", 7, "2x">]>;

def Kit_Access : I32BitEnum<"Access", "what may be done", [
  I32BitEnumCaseNone<"none">, I32BitEnumCaseBit<"read", 0>, I32BitEnumCaseBit<"write", 1>]> {
  let cppNamespace = "kit";
}

def Kit_AccessAttr : EnumAttr<Kit, Kit_Access, "access"> {
  let assemblyFormat = "`<` $value `>`";
}

def Kit_Number : AnyTypeOf<[AnySignlessInteger, F32], "a \"number\" {}">;
def Kit_Blessed : Type<CPred<"isBlessed($_self)">, "a blessed type">;
def Kit_Unblessed : Type<And<[AnyInteger.predicate, Neg<Kit_Blessed.predicate>]>, "an unblessed integer">;
def Kit_Pair : Type<And<[IsVectorOfAnyRankTypePred, IsVectorOfShape<[2]>]>, "a pair">,
               BuildableType<"::mlir::VectorType::get({2}, $_builder.getF32Type())">;
def Kit_Shiny : NativeOpTrait<"Shiny"> { let cppNamespace = "::kit"; }
def Kit_NotOurs : NativeOpTrait<"Inlinable"> { let cppNamespace = "::kit"; }

class Kit_Op<string mnemonic, list<Trait> traits = []> : Op<Kit, mnemonic, traits>;

def Kit_ConstantOp : Kit_Op<"constant", [Pure, ConstantLike]> {
  let arguments = (ins I32Attr:$value);
  let results = (outs I32);
  let assemblyFormat = "$value attr-dict";
}

def Kit_ConvertedOp : Kit_Op<"converted", [Pure, ConstantLike]> {
  let arguments = (ins I64Attr:$value);
  let results = (outs AnyInteger:$result);
  let assemblyFormat = "$value attr-dict `:` type($result)";
}

def Kit_MixOp : Kit_Op<"mix", [Pure, Commutative, SameOperandsAndResultType, Kit_Shiny]> {
  let summary = "Mixes */ two \"numbers\"";
  let description = [{
    None of this is Rust, a [link] or <html>:

    ```
    compile_error!("fenced");
    ```

        compile_error!("indented");

    > ```rust
    > compile_error!("quoted");
  }];
  let arguments = (ins Arg<Kit_Number, "the left one">:$lhs, Kit_Number:$type,
    DefaultValuedAttr<Kit_Mode, "Mode::Fast">:$mode,
    DefaultValuedAttr<Arith_FastMathAttr, "::mlir::arith::FastMathFlags::none">:$fastmath,
    ConfinedAttr<DefaultValuedAttr<I64Attr, "1">, [IntPositive]>:$rounds,
    DefaultValuedStrAttr<StrAttr, "a | b">:$label);
  let results = (outs Kit_Number:$result);
  let assemblyFormat = [{
    $lhs `,` $type (`as` $mode^)? (`fastmath` `` $fastmath^)? attr-dict `:` type($result)
  }];
  let hasFolder = 1;
}

def Kit_NewOp : Kit_Op<"new"> {
  let results = (outs Res<Kit_Box, "", [MemAlloc]>:$box);
  let assemblyFormat = "attr-dict `:` qualified(type($box))";
}

def Kit_GetOp : Kit_Op<"get", [TypesMatchWith<"it gives the content", "box", "result",
                                              "::llvm::cast<BoxType>($_self).getContent()">]> {
  let arguments = (ins Arg<Kit_Box, "", [MemRead]>:$box, OptionalAttr<Kit_AccessAttr>:$access);
  let results = (outs AnyType:$result);
  let assemblyFormat = "$box ($access^)? attr-dict `:` type($box)";
}

def Kit_PutOp : Kit_Op<"put", [AttrSizedOperandSegments]> {
  let arguments = (ins Arg<Kit_Box, "", [MemWrite]>:$box, Variadic<Kit_Pair>:$pairs, Optional<Kit_Token>:$after);
  let assemblyFormat = "$box `[` $pairs `]` (`after` $after^)? attr-dict `:` type($box)";
}

def Kit_BlessOp : Kit_Op<"bless", [Kit_NotOurs, DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let arguments = (ins Kit_Blessed:$a, Kit_Unblessed:$b, Kit_Grid:$grid);
  let assemblyFormat = "operands attr-dict `:` type($a) `,` type($b) `,` type($grid)";
}

def Kit_FancyOp : Kit_Op<"fancy", [Pure]> {
  let arguments = (ins I32:$input);
  let results = (outs I32:$result);
  let assemblyFormat = "custom<Fancy>($input) attr-dict";
}

def Kit_GuessOp : Kit_Op<"guess", [DeclareOpInterfaceMethods<InferTypeOpInterface>]> {
  let results = (outs AnyType:$result);
  let assemblyFormat = "attr-dict";
}

def Kit_StrayOp : Kit_Op<"stray", [Pure, HasParent<"elsewhere::HomeOp">]> {
  let assemblyFormat = "attr-dict";
}

def Kit_ScopeOp : Kit_Op<"scope", [SingleBlockImplicitTerminator<"YieldOp">, RecursiveMemoryEffects,
                                   DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let regions = (region SizedRegion<1>:$body);
  let assemblyFormat = "$body attr-dict";
}

def Kit_LoopOp : Kit_Op<"loop", [SingleBlockImplicitTerminator<"YieldOp">, RecursiveMemoryEffects,
                                 DeclareOpInterfaceMethods<LoopLikeOpInterface>]> {
  let regions = (region SizedRegion<1>:$body);
  let assemblyFormat = "$body attr-dict";
}

def Kit_YieldOp : Kit_Op<"yield", [Pure, Terminator, ParentOneOf<["ScopeOp", "LoopOp"]>]> {
  let assemblyFormat = "attr-dict";
}

def Kit_JumpOp : Kit_Op<"jump", [Terminator]> {
  let successors = (successor AnySuccessor:$first, VariadicSuccessor<AnySuccessor>:$others);
  let assemblyFormat = "$first (`or` $others^)? attr-dict";
}

def Kit_FuncOp : Kit_Op<"func", [FunctionOpInterface, IsolatedFromAbove]> {
  let arguments = (ins SymbolNameAttr:$sym_name, TypeAttrOf<FunctionType>:$function_type);
  let regions = (region AnyRegion:$body);
  let hasCustomAssemblyFormat = 1;
}

def Kit_CallOp : Kit_Op<"call", [DeclareOpInterfaceMethods<CallOpInterface>]> {
  let arguments = (ins FlatSymbolRefAttr:$callee, Variadic<AnyType>:$inputs);
  let results = (outs Variadic<AnyType>);
  let assemblyFormat = "$callee `(` $inputs `)` attr-dict `:` functional-type($inputs, results)";
}

def Kit_ReturnOp : Kit_Op<"return", [Pure, Terminator, HasParent<"FuncOp">]> {
  let arguments = (ins Variadic<AnyType>:$values);
  let assemblyFormat = "($values^ `:` type($values))? attr-dict";
}

def TwiceFancy : Pat<(Kit_FancyOp (Kit_FancyOp $x)), (replaceWithValue $x)>;
