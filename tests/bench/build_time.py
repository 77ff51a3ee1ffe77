#!/usr/bin/env python3
"""Measure the CPU time of a dev build of a crate of two-operand ops, each with three traits and a format.

    tests/bench/build_time.py [--ops 300 3000] [--llvm /usr/lib/llvm-22 [--importer PATH] [--no-cpp]]

With --llvm, the first size is also built from ODS with mlir-tblgen and g++ -O0.
With --importer, the path of implir-tblgen, that ODS is also imported and built.
Dependencies are built first and not counted, on both sides.
"""

import argparse
import resource
import shutil
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FORMAT = "$lhs `,` $rhs attr-dict `:` type($result)"
TRAITS = "[Pure, Commutative, SameOperandsAndResultType]"

MANIFEST = f"""
[package]
name = "many-ops"
edition = "2024"

[workspace]

[dependencies]
implir = {{ path = '{ROOT / "crates/implir"}' }}
"""

ODS_HEAD = """
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
def Many : Dialect { let name = "many"; let cppNamespace = "::many"; }
"""

CPP = """
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "dialect-decls.inc"
#define GET_OP_CLASSES
#include "op-decls.inc"
#include "dialect-defs.inc"
#define GET_OP_CLASSES
#include "op-defs.inc"
void many::Many::initialize() {
  addOperations<
#define GET_OP_LIST
#include "op-defs.inc"
  >();
}
"""


def cpu_seconds(commands: list[list[str]], folder: Path) -> float:
    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    for command in commands:
        subprocess.run(command, cwd=folder, check=True)
    return spent() - before


def rust_source(count: int) -> str:
    ops = (
        f'op Op{i} "op{i}" {TRAITS} {{\n'
        "    operands { lhs: AnyInteger, rhs: AnyInteger }\n"
        "    results { result: AnyInteger }\n"
        f'    format "{FORMAT}"\n'
        "}\n"
        for i in range(count)
    )
    return "use implir::prelude::*;\ndialect! {\ndialect many;\n" + "".join(ops) + "}\n"


def ods_source(count: int) -> str:
    ops = (
        f'def Op{i} : Op<Many, "op{i}", {TRAITS}> {{\n'
        "  let arguments = (ins AnyInteger:$lhs, AnyInteger:$rhs);\n"
        "  let results = (outs AnyInteger:$result);\n"
        f'  let assemblyFormat = "{FORMAT}";\n'
        "}\n"
        for i in range(count)
    )
    return ODS_HEAD + "".join(ops)


def build_rust(source: str) -> float:
    folder = ROOT / "target/many-ops"
    (folder / "src").mkdir(parents=True, exist_ok=True)
    (folder / "Cargo.toml").write_text(MANIFEST)
    shutil.copy(ROOT / "Cargo.lock", folder)
    (folder / "src/lib.rs").write_text("")
    build = ["cargo", "build", "--quiet"]
    cpu_seconds([build, ["cargo", "clean", "--quiet", "--package", "many-ops"]], folder)
    (folder / "src/lib.rs").write_text(source)
    return cpu_seconds([build], folder)


def build_imported(count: int, llvm: Path, importer: Path) -> float:
    """The time of the import, llvm-tblgen included, and of the build."""
    flags = [f"-I{llvm / 'include'}", f"--llvm-tblgen={llvm / 'bin/llvm-tblgen'}"]
    command = ["sh", "-c", '"$@" > lib.rs', "sh", str(importer.resolve()), "import", *flags, "many.td"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "many.td").write_text(ods_source(count))
        return cpu_seconds([command], folder) + build_rust((folder / "lib.rs").read_text())


def build_cpp(count: int, llvm: Path) -> float:
    include = f"-I{llvm / 'include'}"
    parts = ["dialect-decls", "dialect-defs", "op-decls", "op-defs"]
    tblgen = str(llvm / "bin/mlir-tblgen")
    commands = [[tblgen, include, f"--gen-{part}", "many.td", "-o", f"{part}.inc"] for part in parts]
    commands.append(["g++", "-std=c++17", "-O0", "-w", include, "-c", "many.cpp"])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "many.td").write_text(ods_source(count))
        (folder / "many.cpp").write_text(CPP)
        return cpu_seconds(commands, folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--ops", type=int, nargs="+", default=[300, 3000])
    parser.add_argument("--llvm", type=Path, help="the prefix of an LLVM installation with MLIR")
    parser.add_argument("--importer", type=Path, help="implir-tblgen; needs --llvm")
    parser.add_argument("--no-cpp", action="store_true", help="skip mlir-tblgen and g++, which take minutes")
    args = parser.parse_args()

    times = [build_rust(rust_source(count)) for count in args.ops]
    for count, seconds in zip(args.ops, times):
        print(f"implir, {count} ops: {seconds:.1f} s", flush=True)
    if args.llvm and args.importer:
        seconds = build_imported(args.ops[0], args.llvm, args.importer)
        print(f"implir, {args.ops[0]} ops imported from ODS: {seconds:.1f} s", flush=True)
    if args.llvm and not args.no_cpp:
        seconds = build_cpp(args.ops[0], args.llvm)
        print(f"mlir-tblgen and g++ -O0, {args.ops[0]} ops: {seconds:.1f} s ({seconds / times[0]:.0f}x)")


if __name__ == "__main__":
    main()
