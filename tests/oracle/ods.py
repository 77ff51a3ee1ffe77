#!/usr/bin/env python3
"""Check dialects from TableGen against MLIR's own tools, over all of MLIR's dialects.

    ods.py BIN [--only traits,formats,text,passes,imports] [--corpus DIR]...

BIN is the directory that has implir-opt and implir-tblgen.

traits   Each op has the traits that mlir-tblgen gives its C++ class.
formats  Each declarative format without a custom directive compiles.
text     What either tool prints in custom form means the same to the other. The inputs
         are the examples in the ops' descriptions, and those in generic form in each --corpus.
passes   After the generic passes, mlir-opt accepts those inputs.
imports  Imports compile without warnings or doctests, and answer as the loaded dialects do.
"""

import argparse
import difflib
import functools
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

LLVM = Path(os.environ.get("LLVM_BIN", "/usr/lib/llvm-22/bin"))
INCLUDE = LLVM.parent / "include"
ROOT = Path(__file__).resolve().parents[2]
MARKER = "// -----"
MLIR_OPT: list[str | Path] = [LLVM / "mlir-opt"]
GENERIC = "--mlir-print-op-generic"
PASSES = "--inline --canonicalize --cse --loop-invariant-code-motion --control-flow-sink --symbol-dce"
READING = ["--split-input-file", "--allow-unregistered-dialect"]

FILES = """
    OpenACC/OpenACCOps Affine/IR/AffineOps AMDGPU/IR/AMDGPU AMX/AMX Arith/IR/ArithOps
    ArmNeon/ArmNeon ArmSME/IR/ArmSMEOps ArmSME/IR/ArmSMEIntrinsicOps ArmSVE/IR/ArmSVE
    Async/IR/AsyncOps Bufferization/IR/BufferizationOps ControlFlow/IR/ControlFlowOps
    Complex/IR/ComplexOps EmitC/IR/EmitC Func/IR/FuncOps GPU/IR/GPUOps Index/IR/IndexOps
    IRDL/IR/IRDLOps Linalg/IR/LinalgOps Linalg/IR/LinalgRelayoutOps Linalg/IR/LinalgStructuredOps
    LLVMIR/LLVMOps LLVMIR/LLVMIntrinsicOps Math/IR/MathOps MemRef/IR/MemRefOps
    MLProgram/IR/MLProgramOps MPI/IR/MPIOps NVGPU/IR/NVGPUOps LLVMIR/NVVMOps OpenMP/OpenMPOps
    PDL/IR/PDLOps PDLInterp/IR/PDLInterpOps Ptr/IR/PtrOps Quant/IR/QuantOps LLVMIR/ROCDLOps
    SCF/IR/SCFOps Shape/IR/ShapeOps Shard/IR/ShardOps SMT/IR/SMT SparseTensor/IR/SparseTensorOps
    SPIRV/IR/SPIRVOps Tensor/IR/TensorOps Tosa/IR/TosaOps Transform/IR/TransformOps UB/IR/UBOps
    Vector/IR/VectorOps WasmSSA/IR/WasmSSAOps X86Vector/X86Vector XeGPU/IR/XeGPUOps LLVMIR/XeVMOps
""".split()

# The name in C++ of each trait that is compared, with ours.
TRAITS = {
    name: name
    for name in """AffineScope AutomaticAllocationScope ConstantLike Elementwise NoRegionArguments
    NoTerminator ReturnLike SameOperandsAndResultShape SameOperandsAndResultType SameTypeOperands
    SingleBlock SymbolTable AttrSizedOperandSegments HasParent""".split()
} | {
    "AlwaysSpeculatableImplTrait": "AlwaysSpeculatable",
    "HasRecursiveMemoryEffects": "RecursiveMemoryEffects",
    "IsCommutative": "Commutative",
    "IsIdempotent": "Idempotent",
    "IsIsolatedFromAbove": "IsolatedFromAbove",
    "IsTerminator": "Terminator",
}

DRIVER = """fn main() -> std::process::ExitCode {
    let dialects = [DIALECTS];
    if std::env::args().nth(1).as_deref() == Some("doc") {
        let mut builder = implir::Context::builder();
        dialects.iter().for_each(|dialect| _ = builder.dialect(dialect));
        let name = std::env::args().nth(2).unwrap();
        print!("{}", implir::tblgen::reference(&builder.build(), &name).unwrap());
        return std::process::ExitCode::SUCCESS;
    }
    dialects.into_iter().fold(implir::opt::Driver::new("imported"), |d, next| d.dialect(next)).main()
}
"""


def run(*command: str | Path, text: str = "", check: bool = True) -> tuple[str, str]:
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    if done.returncode < 0 or done.returncode > 1 or (check and done.returncode):
        sys.exit(f"{Path(command[0]).name} failed:\n{done.stderr[-4000:]}")
    return done.stdout, done.stderr


def differ(what: str, expected: str, got: str) -> bool:
    lines = list(difflib.unified_diff(expected.splitlines(), got.splitlines(), n=0, lineterm=""))
    if lines:
        print(f"{what}:", *(line[:300] for line in lines[2:8]), sep="\n  ")
    return bool(lines)


def each(tool: list[str | Path], parts: list[str], *flags: str) -> tuple[list[str], str]:
    """The output for each part, which is empty if the tool refuses it, and all the errors."""
    text = f"\n{MARKER}\n".join(parts)
    done = subprocess.run([*tool, *READING, *flags], input=text, capture_output=True, text=True, check=False)
    if done.returncode in (0, 1):
        return [part.strip() for part in done.stdout.split(f"{MARKER}\n")], done.stderr
    if tool != MLIR_OPT:
        sys.exit(f"{Path(tool[0]).name} crashed:\n{done.stderr[-4000:]}")
    # mlir-opt crashes on a few of its own examples.
    if len(parts) == 1:
        return [""], ""
    first, second = (each(tool, half, *flags) for half in (parts[: len(parts) // 2], parts[len(parts) // 2 :]))
    return first[0] + second[0], first[1] + second[1]


def statements(dump: Path) -> Iterator[tuple[str, str]]:
    """What looks like a use of an op in that op's description."""
    records = json.loads(dump.read_text())
    for record in map(records.get, records["!instanceof"]["Op"]):
        op = f"{records[record['opDialect']['def']]['name']}.{record['opName']}"
        text = re.sub(r"//.*", "", record["description"] or "")
        start = rf'^\s*(%[\w:, %]+= *)?"?{re.escape(op)}\b'
        for number, found in enumerate(re.finditer(start, text, re.MULTILINE)):
            lines: list[str] = []
            for line in text[found.start() :].strip().splitlines():
                so_far = "".join(lines)
                is_closed = all(so_far.count(a) == so_far.count(b) for a, b in ("{}", "()"))
                starts_another = re.match(r'\s*($|%[\w:, %]+=|"?[a-z_]+\.[\w.]+)', line)
                if "```" in line or (lines and is_closed and starts_another):
                    break
                lines.append(line)
            yield f"example {number + 1} of {op}", "\n".join(lines)


@functools.cache
def examples(dumps: tuple[Path, ...]) -> dict[str, str]:
    """The statements that mlir-opt accepts, once its errors have told the types of their operands."""
    named = [pair for dump in dumps for pair in statements(dump)]
    texts = [re.sub(r"%(?=\w)", f"%v{number}_", text) for number, (_, text) in enumerate(named)]
    types = []
    for text in texts:
        definitions = re.findall(r"^\s*%[\w:, %]+=|\^\w+\(.*", text, re.MULTILINE)
        defined = re.findall(r"%\w+", "".join(definitions))
        types.append({name: "none" for name in re.findall(r"%\w+", text) if name not in defined})
    accepted, pending = {}, list(range(len(texts)))
    while pending:
        arguments = (", ".join(map(": ".join, types[number].items())) for number in pending)
        parts = [f"func.func @f({listed}) {{\n{texts[at]}\nreturn\n}}" for at, listed in zip(pending, arguments)]
        outputs, errors = each(MLIR_OPT, parts, GENERIC)
        accepted |= {named[at][0]: text for at, text in zip(pending, outputs, strict=True) if text}
        pending = []
        for name, number, wanted in re.findall(r"'(%v(\d+)_\w+)' expects .*: '(.*)' vs 'none'", errors):
            if types[int(number)].get(name) == "none":
                types[int(number)][name] = wanted
                pending.append(int(number))
    return accepted


class Checks:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args = args
        self.opt = args.bin / "implir-opt"
        self.tblgen = args.bin / "implir-tblgen"
        self.sources = [INCLUDE / f"mlir/Dialect/{name}.td" for name in FILES]
        self.dumps: dict[str, list[Path]] = {}
        self.traits_of: dict[str, set[str]] = {}
        for source in self.sources:
            dump = args.work / f"{source.stem}.json"
            if not dump.exists():
                self.tablegen("llvm-tblgen", source, "--dump-json", "-o", str(dump))
            rows = [line.split("\t") for line in run(self.tblgen, "traits", dump)[0].splitlines()]
            self.traits_of |= {op: set(names.split(",")) for op, names in rows}
            self.dumps.setdefault(rows[0][0].split(".")[0], []).append(dump)
        listing = run(self.opt, "--print-traits")[0].splitlines()
        self.bundled = {line.split(".")[0] for line in listing}

    def tablegen(self, tool: str, source: Path, *flags: str) -> str:
        return run(LLVM / tool, "-I", INCLUDE, "-I", source.parent, source, *flags)[0]

    def load(self, dialects: list[str]) -> list[str]:
        return [f"--load-ods={dump}" for name in dialects for dump in self.dumps[name]]

    def traits(self) -> bool:
        right = total = 0
        pattern = r'^class \w+ : public ::mlir::Op<(.*?)> \{$.*?::llvm::StringLiteral\("(.*?)"\)'
        for source in self.sources:
            header = self.tablegen("mlir-tblgen", source, "-gen-op-decls")
            for bases, op in re.findall(pattern, header, re.DOTALL | re.MULTILINE):
                names = re.findall(r"::mlir::OpTrait::(\w+)", bases)
                expected = {TRAITS[name] for name in names if name in TRAITS}
                if "SameOperandsAndResultType" in expected:
                    expected |= {"SameTypeOperands", "SameOperandsAndResultShape"}
                got = self.traits_of.get(op, {"not loaded"}) & {*TRAITS.values(), "not loaded"}
                total += 1
                right += not differ(op, "\n".join(sorted(expected)), "\n".join(sorted(got)))
        print(f"traits: {right} of {total} ops")
        return right == total == len(self.traits_of)

    def formats(self) -> bool:
        counts = [0, 0, 0]
        for dumps in self.dumps.values():
            *lines, last = run(self.tblgen, "report", *dumps)[0].splitlines()
            counts = [old + int(new) for old, new in zip(counts, re.findall(r"\d+", last))]
            for line in lines:
                if "what implir refuses" in line:
                    print(line)
        print("formats: {1} of {0} compile, and {2} need no C++".format(*counts))
        return counts[0] == counts[1] > 0

    def inputs(self, dialects: list[str]) -> dict[str, str]:
        """Texts in generic form that use these dialects, and no op of theirs from another file."""
        texts = {path.name: path.read_text() for folder in self.args.corpus for path in sorted(folder.glob("*.mlir"))}
        texts |= examples(tuple(dump for name in dialects for dump in self.dumps[name]))
        chosen = {}
        for name, text in texts.items():
            ours = {op for op in re.findall(r'"(\w+\.[\w.]+)"\(', text) if op.split(".")[0] in dialects}
            if ours and ours <= self.traits_of.keys():
                chosen[name] = text
        return chosen

    def text(self) -> bool:
        dialects = sorted(self.dumps.keys() - self.bundled)
        inputs = self.inputs(dialects)
        ours = [self.opt, *self.load(dialects)]

        def through(tool: list[str | Path], parts: list[str], *flags: str) -> list[str]:
            outputs, errors = each(tool, parts, *flags)
            for line in errors.splitlines():
                if "error:" in line:
                    print(f"{Path(tool[0]).name}: {line[:400]}")
            return outputs

        # MLIR's own custom form drops an optional attribute that has its default.
        expected = each(MLIR_OPT, list(inputs.values()), GENERIC)[0]
        their_custom = each(MLIR_OPT, expected)[0]
        also_right = each(MLIR_OPT, their_custom, GENERIC)[0]
        printed = through(ours, list(inputs.values()))
        theirs = through(MLIR_OPT, printed, GENERIC)
        reread = through(MLIR_OPT, through(ours, printed, GENERIC), GENERIC)
        right = 0
        for name, wanted, also, *got in zip(inputs, expected, also_right, theirs, reread, strict=True):
            wrong = [text for text in got if not text or text not in (wanted, also)]
            right += not wrong
            if wrong:
                differ(name, wanted, wrong[0] or "an error")
        print(f"text: {right} of {len(inputs)} inputs")

        # The other way round, the only excuse is an op that implir cannot know the syntax of.
        pairs = [(text, wanted) for text, wanted in zip(their_custom, also_right) if wanted]
        read, errors = each(ours, [text for text, _ in pairs], GENERIC)
        excused = re.compile(r"written in C\+\+|custom op .* is unknown")
        faults = [line for line in errors.splitlines() if "error:" in line and not excused.search(line)]
        meanings = through(MLIR_OPT, read, GENERIC)
        compared = [(wanted, got) for (_, wanted), text, got in zip(pairs, read, meanings, strict=True) if text]
        wrong = sum(differ("read from mlir-opt's custom form", *pair) for pair in compared)
        print(*faults, f"text: {len(compared) - wrong} of {len(compared)} read in mlir-opt's custom form", sep="\n")
        return right == len(inputs) and bool(compared) and not wrong and not faults

    def passes(self) -> bool:
        dialects = sorted(self.dumps.keys() - self.bundled)
        inputs = self.inputs(dialects)
        tool = [self.opt, *self.load(dialects), f"--assume-not-convergent={','.join(dialects)}"]
        outputs, errors = each(tool, list(inputs.values()), *PASSES.split())
        accepted, complaints = each(MLIR_OPT, outputs)
        wrong = [name for name, ours, theirs in zip(inputs, outputs, accepted, strict=True) if not (ours and theirs)]
        for line in [*wrong, *re.findall(r".*error:.*", errors + complaints)]:
            print(line[:400])
        print(f"passes: {len(inputs) - len(wrong)} of {len(inputs)} outputs are valid")
        return bool(inputs) and not wrong

    def imports(self) -> bool:
        names = self.args.imports.split(",")
        space = self.args.work / "imports"

        def crate(name: str, file: str, code: str, features: str, others: list[str]) -> None:
            (space / name / "src").mkdir(parents=True, exist_ok=True)
            target = space / name / "src" / file
            if not target.exists() or target.read_text() != code:
                target.write_text(code)
            (space / name / "Cargo.toml").write_text(
                f'[package]\nname = "{name}"\nedition = "2024"\n[lints.rust]\nmissing_docs = "warn"\n'
                f'[dependencies]\nimplir = {{ path = "{ROOT}/crates/implir", features = [{features}] }}\n'
                + "".join(f'{other} = {{ path = "../{other}" }}\n' for other in others)
            )

        crates = [f"imported_{name}" for name in names]
        for name, package in zip(names, crates):
            crate(package, "lib.rs", run(self.tblgen, "import", *self.dumps[name])[0], "", [])
        listed = ", ".join(f"&{package}::DIALECT" for package in crates)
        main = "//! A driver.\n" + DRIVER.replace("DIALECTS", listed)
        crate("imported", "main.rs", main, '"driver"', crates)
        manifest = '[workspace]\nresolver = "3"\nmembers = ["imported"]\n[profile.dev]\ndebug = false\n'
        (space / "Cargo.toml").write_text(manifest)
        (space / "Cargo.lock").write_bytes((ROOT / "Cargo.lock").read_bytes())
        target = self.args.target.resolve()
        where = ["--quiet", "--manifest-path", space / "Cargo.toml", "--target-dir", target]
        warnings = subprocess.run(["cargo", "build", *where], capture_output=True, text=True)
        wrong = differ("the build", "", warnings.stderr)
        if warnings.returncode:
            sys.exit(warnings.stderr[:6000])
        doctests = run("cargo", "test", "--workspace", "--doc", *where, "--", "--list")[0]
        wrong |= differ("doctests", "", "\n".join(re.findall(r".*: test$", doctests, re.MULTILINE)))

        imported, loaded = [target / "debug/imported"], [self.opt, *self.load(names)]
        text = f"\n{MARKER}\n".join(self.inputs(names).values())
        for flags in (["--print-traits"], READING, [*READING, "--canonicalize", "--cse"]):
            answers = [run(*tool, *flags, text=text)[0] for tool in (loaded, imported)]
            wrong |= differ(" ".join(flags), *answers)
        for name in names:
            expected = run(self.tblgen, "doc", *self.dumps[name])[0]
            wrong |= differ(f"the reference of {name}", expected, run(*imported, "doc", name)[0])
        print(f"imports: {', '.join(names)} {'differ' if wrong else 'agree'}")
        return not wrong


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("bin", type=Path)
    parser.add_argument("--only", default="traits,formats,text,passes,imports")
    parser.add_argument("--corpus", type=Path, action="append", default=[])
    parser.add_argument("--imports", default="tosa,emitc,complex,spirv", help="the dialects to import")
    parser.add_argument("--work", type=Path, help="keeps the dumps and crates between runs")
    parser.add_argument("--target", type=Path, default=ROOT / "target", help="Cargo's target directory")
    args = parser.parse_args()
    os.environ["LLVM_DISABLE_SYMBOLIZATION"] = "1"
    with tempfile.TemporaryDirectory() as scratch:
        args.work = (args.work or Path(scratch)).resolve()
        checks = Checks(args)
        results = [getattr(checks, name)() for name in args.only.split(",")]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
