#!/usr/bin/env python3
"""Check that random programs print the same under mlir-runner before and after passes.

    programs.py OPT GENERATOR --count 100 -- '--inline' '--inline=wrap=true --cse'

Each argument after `--` is one command line for OPT. GENERATOR is the `programs` binary of the
tests crate. `--shuffle` adds, per batch, some of the given passes in a random order.
"""

import argparse
import os
import random
import shlex
import subprocess
import sys
from pathlib import Path

LLVM = Path(os.environ.get("LLVM_BIN", "/usr/lib/llvm-22/bin"))
BATCH = 50
# scf inside memref.alloca_scope is invalid midway, and dead blocks convert only by removal.
LOWER = "--verify-each=0 --lower-affine --convert-scf-to-cf --convert-to-llvm --canonicalize"


def output(command: list[str], text: bytes = b"") -> bytes:
    done = subprocess.run(command, input=text, capture_output=True, timeout=600, check=False)
    if done.returncode:
        raise RuntimeError(f"{Path(command[0]).name}: {done.stderr.decode()[:600]}")
    return done.stdout


def results(text: bytes) -> list[bytes]:
    lowered = output([str(LLVM / "mlir-opt"), *LOWER.split(), "--reconcile-unrealized-casts"], text)
    library = LLVM.parent / "lib/libmlir_c_runner_utils.so.22.1"
    runner = [str(LLVM / "mlir-runner"), "-O0", "--entry-point-result=void"]
    return output([*runner, f"--shared-libs={library}"], lowered).split()


def check_batch(args: argparse.Namespace, seeds: range) -> set[int]:
    """The seeds whose result changes."""
    source = output([args.generator, str(seeds.start), str(len(seeds))])
    expected = results(source)
    assert len(expected) == len(seeds)
    lines = [shlex.split(line) for line in args.lines]
    if args.shuffle:
        passes = shlex.split(args.shuffle)
        lines.append(random.Random(seeds.start).choices(passes, k=2 * len(passes)))
    wrong: set[int] = set()
    for flags in lines:
        try:
            found = results(output([args.opt, *flags], source))
            changed = [seed for seed, a, b in zip(seeds, expected, found, strict=True) if a != b]
            problem = f"the result changes for seeds {changed}"
        except (RuntimeError, ValueError) as error:
            changed, problem = list(seeds), f"seeds {seeds.start} to {seeds[-1]}: {error}"
        if changed:
            print(f"{shlex.join(flags)}: {problem}", flush=True)
            wrong.update(changed)
    return wrong


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("opt")
    parser.add_argument("generator")
    parser.add_argument("lines", nargs="*")
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--shuffle", metavar="PASSES")
    args = parser.parse_intermixed_args()
    seeds = range(args.first, args.first + args.count)
    wrong = sum(len(check_batch(args, seeds[at : at + BATCH])) for at in range(0, len(seeds), BATCH))
    print(f"programs: {len(seeds) - wrong} passed, {wrong} failed")
    sys.exit(1 if wrong else 0)


if __name__ == "__main__":
    main()
