#!/usr/bin/env python3
"""Check the lowerings against MLIR's, and carry lowered Toy through to LLVM IR and a run.

    lowering.py IMPLIR_OPT TOY_OPT
"""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from programs import LLVM, output, results

DATA = Path(__file__).parent.parent / "e2e/data"
LOWERINGS = ["--lower-affine", "--convert-scf-to-cf"]
TOY = ["--inline", "--canonicalize", "--infer-shapes", "--canonicalize", "--cse", "--lower-toy"]
LOCATIONS = "--mlir-print-debuginfo"


def lines_in_llvm_ir(lowered: bytes) -> set[int]:
    """The source lines that LLVM IR names. MLIR is given no pass that could lower affine or scf."""
    passes = ["--convert-to-llvm", "--reconcile-unrealized-casts", "--ensure-debug-info-scope-on-llvm-func"]
    llvm_dialect = output([str(LLVM / "mlir-opt"), *passes, LOCATIONS], lowered)
    llvm_ir = output([str(LLVM / "mlir-translate"), "--mlir-to-llvmir"], llvm_dialect)
    return {int(line) for line in re.findall(rb"!DILocation\(line: (\d+)", llvm_ir)}


def lines_with(path: Path, pattern: str) -> set[int]:
    return {n for n, line in enumerate(path.read_text().splitlines(), 1) if re.search(pattern, line)}


def checks(opt: str, toy_opt: str) -> Iterator[tuple[str, bool]]:
    path = DATA / "lowering.mlir"
    expected = results(path.read_bytes())
    for flags in [LOWERINGS[:1], LOWERINGS[::-1], LOWERINGS]:
        lowered = output([opt, str(path), *flags, LOCATIONS])
        yield f"{path.name} prints the same after {flags}", results(lowered) == expected
    loops = lines_with(path, r"(affine|scf)\.(for|while|parallel|if)")
    yield f"{path.name} keeps its locations", loops <= lines_in_llvm_ir(lowered)

    programs = [(path, TOY) for path in sorted(DATA.glob("toy/*.mlir"))]
    for path, flags in [*programs, (DATA / "toy/shaped_calls.mlir", ["--lower-toy"])]:
        stated = [float(word) for word in path.read_text().splitlines()[0].split()[2:]]
        lowered = output([toy_opt, str(path), *flags, *LOWERINGS, LOCATIONS])
        yield f"{path.name} prints what it states", [*map(float, results(lowered))] == stated
        prints = lines_with(path, r"toy\.print")
        yield f"{path.name} keeps its locations", prints <= lines_in_llvm_ir(lowered)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("opt")
    parser.add_argument("toy_opt")
    args = parser.parse_args()
    outcomes = list(checks(args.opt, args.toy_opt))
    failed = [claim for claim, holds in outcomes if not holds]
    for claim in failed:
        print(f"not so: {claim}")
    print(f"lowering: {len(outcomes) - len(failed)} passed, {len(failed)} failed")
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()
