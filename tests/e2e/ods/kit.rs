//! The `kit` dialect, imported from TableGen.

#![allow(
    rustdoc::bare_urls,
    clippy::doc_lazy_continuation,
    clippy::doc_overindented_list_items
)]

use implir::dialects::arith;
use implir::prelude::*;

/// Traits and interfaces whose code is C++. They can be queried, but no pass acts on them.
pub mod cpp {
    implir::op_trait! {
        /// The name of the C++ trait `ArgAndResultAttrsOpInterface`.
        pub trait ArgAndResultAttrsOpInterface;
        /// The name of the C++ trait `HasParent`.
        pub trait HasParent;
        /// The name of the C++ trait `InferTypeOpInterface`.
        pub trait InferTypeOpInterface;
        /// The name of the C++ trait `Inlinable`.
        pub trait Inlinable;
        /// The name of the C++ trait `MemoryEffectOpInterface`.
        pub trait MemoryEffectOpInterface;
        /// The name of the C++ trait `Shiny`.
        pub trait Shiny;
    }
}

dialect! {
    /// A kit of parts
    dialect kit [Inlinable, MaybeConvergent] {
        depends [arith::DIALECT]
        opaque_types
        // C++ left out (kept as text): !kit.grid: its parser and printer
        // C++ left out (rewrite pattern dropped): TwiceFancy at Kit.td:172
    }

    type BoxType "box" {
        params { content: TypeAttr, depth: UI32Attr = 1 }
        format "`<` $content (`,` $depth^)? `>`"
    }

    type TokenType "token";

    /// what may be done
    bits Access "access" separator "|" { NONE = 0, READ = 1, WRITE = 2 }

    constraint KitNumber: Type "a \"number\" { }" = AnySignlessInteger | F32;

    /// how to mix
    enum Mode: I32 { Fast = 0, Self2 "2x" = 7 }

    constraint KitPair: Type "a pair" = AnyVectorOfAnyRank & HasShape<[2]>;

    constraint OnlyVector2xf32Type: Type "a pair" = Exactly<"vector<2xf32>">;

    // C++ left out (not checked): isBlessed($_self)
    constraint KitBlessed: Type "a blessed type" = AnyType;

    // C++ left out (not checked): the negation of an inexact test
    constraint KitUnblessed: Type "an unblessed integer" = AnyInteger;

    op ConstantOp "constant" [Pure, ConstantLike, !MaybeConvergent] {
        results { result: I32 }
        attributes { value: I32Attr }
        format "$value attr-dict"
    }

    op ConvertedOp "converted" [Pure, ConstantLike, !MaybeConvergent] {
        results { result: AnyInteger }
        attributes { value: I64Attr }
        format "$value attr-dict `:` type($result)"
    }

    /// Mixes */ two "numbers"
    ///
    /// None of this is Rust, a \[link\] or \<html>:
    ///
    /// ```text
    /// compile_error!("fenced");
    /// ```
    ///
    /// ```text
    /// compile_error!("indented");
    /// ```
    ///
    /// \> \`\`\`rust
    /// \> compile_error!("quoted");
    op MixOp "mix" [Pure, Commutative, SameOperandsAndResultType, cpp::Shiny] {
        operands {
            /// the left one
            lhs: KitNumber,
            type: KitNumber,
        }
        results { result: KitNumber }
        attributes {
            mode: Mode = Mode::Fast,
            fastmath: arith::FastMath = arith::FastMath::from_keyword("none").unwrap(),
            rounds: I64Attr & IntPositive = 1,
            label: StrAttr = "a | b",
        }
        format "$lhs `,` $type (`as` $mode^)? (`fastmath` `` $fastmath^)? attr-dict `:` \
            type($result)"
        // C++ left out (not run): the folder
        // C++ left out (name only): Shiny
    }

    op NewOp "new" [MemAlloc<box>] {
        results { box: BoxType }
        format "attr-dict `:` qualified(type($box))"
    }

    op GetOp "get" [MemRead<box>] {
        operands { box: BoxType }
        results { result: AnyType = box_type_content_of(box) }
        attributes { access: Optional<Access> }
        format "$box ($access^)? attr-dict `:` type($box)"
    }

    op PutOp "put" [AttrSizedOperandSegments, MemWrite<box>] {
        operands { box: BoxType, pairs: Variadic<OnlyVector2xf32Type>, after: Optional<TokenType> }
        format "$box `[` $pairs `]` (`after` $after^)? attr-dict `:` type($box)"
    }

    op BlessOp "bless" [cpp::Inlinable, cpp::MemoryEffectOpInterface] {
        operands { a: KitBlessed, b: KitUnblessed, grid: TypeNamed<"kit.grid"> }
        format "operands attr-dict `:` type($a) `,` type($b) `,` type($grid)"
        // C++ left out (name only): Inlinable
        // C++ left out (name only): MemoryEffectOpInterface
        // C++ left out (unknown effects): the effects on memory
    }

    op FancyOp "fancy" [Pure, CppSyntax] {
        operands { input: I32 }
        results { result: I32 }
        // C++ left out (generic form only): custom<Fancy>, in the format custom<Fancy>($input)
        //     attr-dict
    }

    op GuessOp "guess" [CppSyntax, cpp::InferTypeOpInterface] {
        results { result: AnyType }
        // C++ left out (name only): InferTypeOpInterface
        // C++ left out (generic form only): the result types, in the format attr-dict
    }

    op StrayOp "stray" [AlwaysSpeculatable, !Inlinable, cpp::HasParent] {
        format "attr-dict"
        // C++ left out (name only): HasParent
        // C++ left out (unknown effects): where the op may stand, so its effects count as unknown
    }

    op ScopeOp "scope" [
        SingleBlockImplicitTerminator<"kit.yield">, RecursiveMemoryEffects, MemRead, MemWrite,
        MemAlloc, MemFree, cpp::MemoryEffectOpInterface,
    ] {
        regions { body: SizedRegion<1> }
        format "$body attr-dict"
        // C++ left out (name only): MemoryEffectOpInterface
        // C++ left out (unknown effects): the effects on memory
    }

    op LoopOp "loop" [
        SingleBlockImplicitTerminator<"kit.yield">, RecursiveMemoryEffects, LoopLikeOpInterface,
    ] {
        regions { body: SizedRegion<1> }
        format "$body attr-dict"
    }

    op YieldOp "yield" [Pure, Terminator, HasParent<"kit.scope", "kit.loop">] {
        format "attr-dict"
    }

    op JumpOp "jump" [Terminator] {
        successors { first, others: Variadic }
        format "$first (`or` $others^)? attr-dict"
    }

    op FuncOp "func" [
        FunctionOpInterface, IsolatedFromAbove, CppSyntax, cpp::ArgAndResultAttrsOpInterface,
    ] {
        attributes { sym_name: SymbolNameAttr, function_type: TypeAttrOf<FunctionType> }
        regions { body }
        // C++ left out (name only): ArgAndResultAttrsOpInterface
        // C++ left out (generic form only): the parser and printer
    }

    op CallOp "call" [StaticCall, cpp::ArgAndResultAttrsOpInterface] {
        operands { inputs: Variadic<AnyType> }
        results { result: Variadic<AnyType> }
        attributes { callee: FlatSymbolRefAttr }
        format "$callee `(` $inputs `)` attr-dict `:` functional-type($inputs, results)"
        // C++ left out (name only): ArgAndResultAttrsOpInterface
    }

    op ReturnOp "return" [Pure, Terminator, HasParent<"kit.func">, ReturnLike] {
        operands { values: Variadic<AnyType> }
        format "($values^ `:` type($values))? attr-dict"
    }
}

// C++ left out (the defaults stand in): the methods
impl<'a> LoopLikeOpInterfaceImpl<'a> for LoopOp<'a> {}

// C++ left out (the defaults stand in): the methods
impl<'a> FunctionOpInterfaceImpl<'a> for FuncOp<'a> {}

// C++ left out (the defaults stand in): the methods
impl<'a> CallableOpInterfaceImpl<'a> for FuncOp<'a> {}

// C++ left out (the defaults stand in): the methods
impl<'a> CallOpInterfaceImpl<'a> for CallOp<'a> {}

fn box_type_content_of(ty: Type) -> Option<Type> {
    Some(BoxType::cast(ty)?.content())
}
