#!/usr/bin/env python3
"""Check that implir-opt prints random floats and affine expressions as mlir-opt does.

    values.py IMPLIR_OPT MLIR_OPT [SEED]
"""

import random
import subprocess
import sys
from collections.abc import Iterator

SMALL_FLOATS = {
    4: ["f4E2M1FN"],
    6: ["f6E2M3FN", "f6E3M2FN"],
    8: ["f8E3M4", "f8E4M3", "f8E4M3FN", "f8E4M3FNUZ", "f8E4M3B11FNUZ", "f8E5M2", "f8E5M2FNUZ", "f8E8M0FNU"],
}
LARGE_FLOATS = {16: ["f16", "bf16"], 19: ["tf32"], 32: ["f32"], 64: ["f64"]}
SAMPLES = 500


def floats(rng: random.Random) -> Iterator[str]:
    """Every bit pattern of the small formats, random ones of the rest, and decimals in each."""
    for width, names in (SMALL_FLOATS | LARGE_FLOATS).items():
        for name in names:
            small = width in SMALL_FLOATS
            patterns = range(1 << width) if small else (rng.getrandbits(width) for _ in range(SAMPLES))
            yield from (f"0x{bits:X} : {name}" for bits in patterns)
            yield from (f"{decimal(rng, name)} : {name}" for _ in range(SAMPLES))
    # mlir-opt loses the bits of these that an f64 lacks, so only decimals are comparable.
    for name in "f80", "f128":
        yield from (f"{decimal(rng, name)} : {name}" for _ in range(SAMPLES))


def decimal(rng: random.Random, name: str) -> str:
    sign = "" if name.endswith("FNU") else rng.choice(["", "-"])
    value = rng.choice([rng.random() * 10.0 ** rng.randint(-12, 12), rng.randint(1, 64) * 2.0 ** rng.randint(-20, 20)])
    return f"{sign}{value:.{rng.randint(1, 17)}e}"


def affine(rng: random.Random, depth: int, symbolic: bool = False) -> str:
    if depth == 0 or rng.random() < 0.15:
        return rng.choice(["s0", "s1", str(rng.choice([-4, -2, -1, 0, 1, 2, 3, 4, 8]))] + ([] if symbolic else ["d0", "d0", "d1"]))
    lhs, op = affine(rng, depth - 1, symbolic), rng.choice(["+", "+", "-", "*", "*", "floordiv", "ceildiv", "mod"])
    if op in "+-":
        return f"({lhs} {op} {affine(rng, depth - 1, symbolic)})"
    rhs = affine(rng, depth - 1, True) if rng.random() < 0.3 else str(rng.choice([-2, -1, 1, 2, 2, 4, 4, 6]))
    if rng.random() < 0.1:
        return f"({lhs} - ({lhs} floordiv {rhs}) * {rhs})"
    return f"({rhs} * {lhs})" if op == "*" and rng.random() < 0.3 else f"({lhs} {op} {rhs})"


def printed(tool: str, attributes: list[str]) -> list[str]:
    """Each attribute as `tool` prints it."""
    text = "".join(f'"t.op"() {{a = {attribute}}} : () -> ()\n' for attribute in attributes)
    done = subprocess.run([tool, "--allow-unregistered-dialect"], input=text, stdout=subprocess.PIPE, text=True, check=True)
    return [line for line in done.stdout.splitlines() if " = " in line]


def main() -> None:
    ours, theirs, *seed = sys.argv[1:]
    rng = random.Random(int(seed[0]) if seed else 0)
    # The counter keeps equal maps from sharing an alias.
    maps = [f"affine_map<(d0, d1)[s0, s1] -> ({n}, {affine(rng, rng.randint(1, 4))})>" for n in range(20 * SAMPLES)]
    failures = 0
    for attributes in list(floats(rng)), maps:
        for attribute, got, expected in zip(attributes, printed(ours, attributes), printed(theirs, attributes)):
            if got != expected:
                failures += 1
                print(f"{attribute}\n  expected {expected}\n  got      {got}")
        print(f"{len(attributes)} attributes compared")
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
