#!/usr/bin/env python3
"""Build and run the benchmarks, beside MLIR 22 and pliron.

    tests/bench/run.py [SECTION...] [--only NAME,...] [--scale N] [--seed N] [--corpus DIR]...

tool     implir-opt beside mlir-opt, whole process, in alternating runs
queries  trait queries beside MLIR's
library  building, walking and rewriting through the API, beside pliron
build    compiling a dialect beside ODS

Needs Debian's mlir-22-tools, llvm-22-tools, libmlir-22-dev, llvm-22-dev and time.
"""

import argparse
import os
import random
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import inputs
from inputs import shape

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BIN = ROOT / "target/release"
LLVM = Path(os.environ.get("LLVM_BIN", "/usr/lib/llvm-22/bin")).parent
MLIR_OPT = LLVM / "bin/mlir-opt"
INLINE = "--inline=default-pipeline="
ANY_DIALECT = "--allow-unregistered-dialect"

Command = list[str | Path]


class Case(NamedTuple):
    name: str
    text: inputs.Shape
    size: int
    flags: str = ""
    has_peer: bool = True
    status: int = 0


def capture(command: Command, text: str = "") -> str:
    return subprocess.run(command, input=text, text=True, stdout=subprocess.PIPE, check=True).stdout


def rewritten(flag: str) -> inputs.Shape:
    return lambda rng, size: capture([BIN / "implir-opt", flag], shape("unstructured")(rng, size))


def joined(folders: list[Path]) -> inputs.Shape:
    """The files as nested modules, but for those with resources or distinct attributes, which would clash."""

    def text(_: random.Random, copies: int) -> str:
        files = (path.read_text() for folder in folders for path in sorted(folder.glob("*.mlir")))
        files = (re.sub(r"(?m)^\s*//.*", "", file) for file in files if not re.search(r"resource|distinct\[", file))
        marker = "\n// -----\n"
        flags = [ANY_DIALECT, "--split-input-file", "--mlir-print-local-scope", "--mlir-print-op-generic"]
        parts = subprocess.run([MLIR_OPT, *flags], input=marker.join(files), text=True, capture_output=True, check=False)
        module = "".join(f"module {{\n{part}\n}}\n" for part in parts.stdout.split(marker))
        return capture([BIN / "implir-opt", ANY_DIALECT], module * copies)

    return text


def cases(args: argparse.Namespace) -> Iterator[Case]:
    structured, unstructured = shape("structured"), shape("unstructured")
    yield Case("read", unstructured, 6000)
    yield Case("structured", structured, 3000, INLINE)
    yield Case("unstructured", unstructured, 3000, INLINE)
    yield Case("chain", shape("chain"), 400, INLINE, has_peer=args.scale <= 1)
    yield Case("tree", shape("tree"), min(8192, int(32768 / args.scale)), INLINE)
    yield Case("monolith", shape("monolith"), 3000, INLINE)
    yield Case("optimize", structured, 1500, "--inline --cse --loop-invariant-code-motion")
    yield Case("small file", structured, 4, "--inline")
    yield Case("generic form", rewritten("--mlir-print-op-generic"), 3000, "--mlir-print-op-generic")
    yield Case("locations", rewritten("--mlir-print-debuginfo"), 3000, "--mlir-print-debuginfo")
    if args.corpus:
        yield Case("joined corpus", joined(args.corpus), 4, ANY_DIALECT)
    yield Case("decimal constant", inputs.decimal_constant, 1_000_000)
    yield Case("hex constant", inputs.hex_constant, 5_000_000)
    yield Case("errors", inputs.faulty_functions, 5000, status=1)
    for name in "canonicalize cse symbol-dce loop-invariant-code-motion control-flow-sink convert-scf-to-cf".split():
        yield Case(name, structured, 3000, f"--{name}")
    yield Case("lower-affine", inputs.affine_nests, 10_000, "--lower-affine")
    yield Case("unroll", structured, 3000, "--unroll", has_peer=False)
    yield Case("outline", inputs.marked_for_outlining, 3000, "--outline", has_peer=False)
    yield Case("infer-convergence", structured, 3000, "--infer-convergence", has_peer=False)
    yield Case("simplify-guards", inputs.guards, 10_000, "--simplify-guards", has_peer=False)
    gates = (ROOT / "examples/inputs/million-gates.mlir").read_text()
    flatten = f"--bind=layers={int(1000 * args.scale)} --flatten=budget={int(10_000_000 * args.scale)}"
    yield Case("million gates", lambda _rng, _size: gates, 1, flatten, has_peer=False)
    ods = [f"--load-ods={LLVM}/include/mlir/Dialect/Tosa/IR/TosaOps.td", f"-I{LLVM}/include"]
    yield Case("load tosa", lambda _rng, _size: "", 1, shlex.join(ods), has_peer=False)


def measure(command: Command, status: int, report: Path) -> tuple[float, float]:
    """Wall seconds and peak megabytes. A child of this process would inherit its peak, hence `time`."""
    start = time.perf_counter()
    done = subprocess.run(["/usr/bin/time", "-qf", "%M", "-o", report, *command], stderr=subprocess.PIPE, check=False)
    seconds = time.perf_counter() - start
    if done.returncode != status:
        sys.exit(f"{command} exited with {done.returncode}:\n{done.stderr[:2000].decode()}")
    return seconds, int(report.read_text()) / 1024


def tool(args: argparse.Namespace, folder: Path) -> None:
    source = folder / "in.mlir"
    for case in cases(args):
        if args.only and case.name not in args.only.split(","):
            continue
        source.write_text(case.text(random.Random(args.seed), max(1, int(case.size * args.scale))))
        runs: dict[Path, list[tuple[float, float]]] = {BIN / "implir-opt": []}
        if case.has_peer:
            runs[MLIR_OPT] = []
        for _ in range(args.runs):
            for program, figures in runs.items():
                command: Command = [program, *shlex.split(case.flags), source, "-o", folder / program.name]
                figures.append(measure(command, case.status, folder / "peak"))
        (seconds, peak), *peers = ([*map(statistics.median, zip(*figures))] for figures in runs.values())
        line = f"{case.name:27} {source.stat().st_size / 1e6:6.1f} MB in {seconds:7.3f} s {peak:5.0f} MB"
        for peer_seconds, peer_peak in peers:
            line += f"   mlir-opt {peer_seconds:7.3f} s {peer_peak:5.0f} MB"
            line += f"   speed {peer_seconds / seconds:5.1f}x  memory {peer_peak / peak:4.1f}x"
        print(line, flush=True)


def side_by_side(ours: str, peer: str, theirs: str) -> None:
    """Each line of both is a name, nanoseconds, and a count that shows that the work is the same."""
    others = {name: (float(cost), count) for name, cost, count in map(str.split, theirs.splitlines())}
    for name, cost, count in map(str.split, ours.splitlines()):
        line = f"{name:27} {float(cost):8.2f} ns"
        if name in others:
            other, other_count = others[name]
            if other_count != count:
                sys.exit(f"{name}: implir counts {count}, and {peer} {other_count}")
            line += f"   {peer} {other:8.2f} ns   speed {other / float(cost):5.1f}x"
        print(line, flush=True)


def queries(args: argparse.Namespace, folder: Path) -> None:
    source, peer = folder / "in.mlir", folder / "mlir_queries"
    source.write_text(shape("unstructured")(random.Random(args.seed), int(100 * args.scale)))
    flags = f"-O2 -std=c++17 -w -DNDEBUG -I{LLVM}/include -L{LLVM}/lib -Wl,-rpath,{LLVM}/lib -lMLIR -lLLVM"
    capture(["g++", HERE / "mlir_queries.cpp", *flags.split(), "-o", peer])
    side_by_side(capture([BIN / "examples/trait_queries", source]), "MLIR", capture([peer, source]))


def library(args: argparse.Namespace, _: Path) -> None:
    target = ROOT / "target/pliron"
    capture(["cargo", "build", "-q", "--release", "--manifest-path", HERE / "pliron/Cargo.toml", "--target-dir", target])
    for ops in ("1000", str(int(200_000 * args.scale))):
        print(f"per op, of {ops} in one function:")
        side_by_side(capture([BIN / "library", ops]), "pliron", capture([target / "release/pliron-peer", ops]))


def build(_args: argparse.Namespace, _folder: Path) -> None:
    subprocess.run([HERE / "build_time.py", "--llvm", LLVM, "--importer", BIN / "implir-tblgen"], check=True)


def main() -> None:
    sections = {section.__name__: section for section in (tool, queries, library, build)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sections", nargs="*", help="all by default")
    parser.add_argument("--only", help="the cases of `tool` to run")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies every size")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--corpus", type=Path, action="append", help="a folder of valid files to join")
    args = parser.parse_args()
    if unknown := set(args.sections) - sections.keys():
        parser.error(f"there is no section {min(unknown)}")
    targets = {
        "tool": "--bin implir-opt",
        "queries": "--example trait_queries",
        "library": "--bin library",
        "build": "--bin implir-tblgen",
    }
    for name in args.sections or sections:
        cargo = ["cargo", "build", "-q", "--release", "--workspace", *targets[name].split()]
        subprocess.run(cargo, cwd=ROOT, check=True)
        with tempfile.TemporaryDirectory() as folder:
            sections[name](args, Path(folder))


if __name__ == "__main__":
    main()
