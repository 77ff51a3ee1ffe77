#!/usr/bin/env python3
"""Check that implir-opt folds arith, index and math ops on edge values as mlir-opt does.

    folders.py IMPLIR_OPT MLIR_OPT

The tools may differ in two ways. For a signed division or an `index` cast, implir-opt may give the exact
result, which mlir-opt sometimes misses (and for `index.ceildivs` of the smallest number, gets wrong).
And it may leave alone an `index` division of that number that overflows or depends on the width.
"""

import math
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import permutations, product
from typing import NamedTuple

INTEGERS = {"i1": 1, "i2": 2, "i8": 8, "i33": 33, "i64": 64, "i65": 65, "i128": 128, "index": 64}
# The bits of the exponent and of the fraction.
FLOATS = {"f8E5M2": (5, 2), "f16": (5, 10), "bf16": (8, 7), "f32": (8, 23), "f64": (11, 52), "f128": (15, 112)}
OPERATORS = "add sub mul divs divu ceildivs ceildivu floordivs rems remu maxs maxu mins minu shl shrs shru and or xor".split()
FLOAT_OPERATORS = "addf subf mulf divf remf maximumf minimumf maxnumf minnumf".split()
PREDICATES = "eq ne slt sle sgt sge ult ule ugt uge".split()
FLOAT_PREDICATES = "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true".split()
ROUNDINGS: dict[str, Callable[[Fraction], int]] = {"ceildivs": math.ceil, "floordivs": math.floor, "divs": math.trunc}
UNKNOWN = "?"


class Case(NamedTuple):
    """One op, with `{}` for each operand. An operand is a constant's value, or `UNKNOWN`."""

    op: str
    operands: tuple[str, ...]
    operand_type: str
    result_types: tuple[str, ...]
    exact: int | None = None
    unportable: bool = False


def wrap(value: int, width: int) -> int:
    half = 1 << width - 1
    return (value + half) % (2 * half) - half


def integers(width: int) -> list[int]:
    half = 1 << width - 1
    near = [0, 1, 2, 7, -1, -2, -7, width - 1, width, half - 1, half - 2, half, half + 1]
    return sorted({wrap(value, width) for value in near})


def floats(name: str) -> list[str]:
    """Zero, the ends of the subnormal and normal ranges, numbers near 1, infinity and both kinds of NaN."""
    exponent, fraction = FLOATS[name]
    unit, infinity = 1 << fraction, (1 << exponent) - 1 << fraction
    one = (1 << exponent - 1) - 1 << fraction
    magnitudes = [0, 1, unit, one - unit, one, one + 1, one + unit + unit // 4, one + 7 * unit, infinity - 1, infinity]
    magnitudes += [infinity + 1, infinity + unit // 2]
    return [f"0x{sign << exponent + fraction | bits:X}" for sign in (0, 1) for bits in magnitudes]


def exact_quotient(operator: str, a: int, b: int) -> int | None:
    return ROUNDINGS[operator](Fraction(a, b)) if operator in ROUNDINGS and b else None


def integer_cases() -> Iterator[Case]:
    for ty, width in INTEGERS.items():
        for a, b in product(integers(width), repeat=2):
            pair = (str(a), str(b))
            for name in OPERATORS:
                yield Case(f"arith.{name}i {{}}, {{}} : {ty}", pair, ty, (ty,), exact_quotient(name, a, b))
            for name, flag in product(["addi", "subi", "muli", "shli"], ["nsw", "nuw"]):
                yield Case(f"arith.{name} {{}}, {{}} overflow<{flag}> : {ty}", pair, ty, (ty,))
            yield from (Case(f"arith.{name} {{}}, {{}} exact : {ty}", pair, ty, (ty,)) for name in ["divsi", "divui", "shrsi", "shrui"])
            yield from (Case(f"arith.cmpi {name}, {{}}, {{}} : {ty}", pair, ty, ("i1",)) for name in PREDICATES)
            yield Case(f"arith.addui_extended {{}}, {{}} : {ty}, i1", pair, ty, (ty, "i1"))
            yield from (Case(f"arith.mul{sign}i_extended {{}}, {{}} : {ty}", pair, ty, (ty, ty)) for sign in "su")
        for value, name in product(integers(width), OPERATORS):
            yield Case(f"arith.{name}i {{}}, {{}} : {ty}", (UNKNOWN, str(value)), ty, (ty,))
        for value, name in product(integers(width), ["absi", "ctlz", "cttz", "ctpop"]):
            yield Case(f"math.{name} {{}} : {ty}", (str(value),), ty, (ty,))
    for a, b in product([-3, -1, 0, 1, 2, 127], repeat=2):
        yield Case("math.ipowi {}, {} : i8", (str(a), str(b)), "i8", ("i8",))


def index_cases() -> Iterator[Case]:
    values = sorted({*integers(32), *integers(64), 1 << 31, 1 << 32, (1 << 32) + 2})
    for a, b in product(values, repeat=2):
        pair = (str(a), str(b))
        extreme = any(wrap(a, width) == -1 << width - 1 for width in (32, 64))
        for name in OPERATORS:
            exact = exact_quotient(name, a, b)
            narrow = exact_quotient(name, wrap(a, 32), wrap(b, 32))
            exact = exact if exact is not None and wrap(exact, 32) == narrow and wrap(exact, 64) == exact else None
            yield Case(f"index.{name} {{}}, {{}}", pair, "index", ("index",), exact, extreme and name in ROUNDINGS and exact is None)
        yield from (Case(f"index.cmp {name}({{}}, {{}})", pair, "index", ("i1",)) for name in PREDICATES)
    for name, ty in product(["index.casts", "index.castu"], ["i1", "i8", "i33", "i64", "i128"]):
        for value in values:
            extended = (wrap(value, width) if name == "index.casts" else value % (1 << width) for width in (32, 64))
            narrow, wide = (wrap(number, INTEGERS[ty]) for number in extended)
            yield Case(f"{name} {{}} : index to {ty}", (str(value),), "index", (ty,), wide if narrow == wide else None)
        yield from casts(name, ty, "index", [str(value) for value in integers(INTEGERS[ty])])


def float_cases() -> Iterator[Case]:
    for ty in FLOATS:
        for pair in product([*floats(ty), UNKNOWN], floats(ty)):
            yield from (Case(f"arith.{name} {{}}, {{}} : {ty}", pair, ty, (ty,)) for name in FLOAT_OPERATORS)
            yield Case(f"arith.mulf {{}}, {{}} fastmath<nnan, nsz> : {ty}", pair, ty, (ty,))
            yield Case(f"math.copysign {{}}, {{}} : {ty}", pair, ty, (ty,))
            if ty in ("f16", "f64"):
                yield from (Case(f"arith.cmpf {name}, {{}}, {{}} : {ty}", pair, ty, ("i1",)) for name in FLOAT_PREDICATES)
        for value in floats(ty):
            names = ["arith.negf", "math.absf", "math.ceil", "math.floor"]
            names += ["math.round", "math.roundeven", "math.trunc", "math.sqrt"] if ty in ("f32", "f64") else []
            yield from (Case(f"{name} {{}} : {ty}", (value,), ty, (ty,)) for name in names)
            yield from (Case(f"math.is{name} {{}} : {ty}", (value,), ty, ("i1",)) for name in ["finite", "inf", "nan", "normal"])


def casts(name: str, source: str, target: str, values: list[str]) -> Iterator[Case]:
    return (Case(f"{name} {{}} : {source} to {target}", (value,), source, (target,)) for value in values)


def cast_cases() -> Iterator[Case]:
    widths = INTEGERS | {name: 1 + sum(bits) for name, bits in FLOATS.items()} | {"i16": 16}
    for (source, narrow), (target, wide) in permutations(widths.items(), 2):
        values = floats(source) if source in FLOATS else [str(value) for value in integers(narrow)]
        match source in FLOATS, target in FLOATS:
            case False, False if "index" in (source, target):
                names = ["index_cast", "index_castui"]
            case _ if "index" in (source, target):
                continue
            case False, False:
                names = ["extsi", "extui"] if narrow < wide else ["trunci"]
            case False, True:
                names = ["sitofp", "uitofp"]
            case True, False:
                names = ["fptosi", "fptoui"]
            case _:
                names = [] if narrow == wide else ["extf"] if narrow < wide else ["truncf"]
        names += ["bitcast"] if narrow == wide and "index" not in (source, target) else []
        for name in names:
            yield from casts(f"arith.{name}", source, target, values)


def function(number: int, cases: list[Case]) -> str:
    lines = []
    for at, case in enumerate(cases):
        names = [f"%{letter}{at}" for letter, _ in zip("ab", case.operands)]
        for name, value in zip(names, case.operands):
            source = '"check.unknown"() : () ->' if value == UNKNOWN else f"arith.constant {value} :"
            lines.append(f"{name} = {source} {case.operand_type}")
        results = ", ".join(f"%r{at}_{index}" for index in range(len(case.result_types)))
        lines.append(f"{results} = {case.op.format(*names)}")
        lines.append(f'"check.use"({results}) : ({", ".join(case.result_types)}) -> ()')
    return "\n".join([f"func.func @f{number}() {{", *lines, "return", "}\n"])


def quad_bits(decimal: str) -> str:
    """The nearest `f128` in hex, as implir-opt writes one that an `f64` cannot hold."""
    value, (exponent_bits, fraction) = abs(Fraction(decimal)), FLOATS["f128"]
    lowest = 2 - (1 << exponent_bits - 1)
    exponent = value.numerator.bit_length() - value.denominator.bit_length()
    exponent = max(exponent - (value < Fraction(2) ** exponent), lowest) if value else lowest
    magnitude = (exponent - lowest << fraction) + round(value / Fraction(2) ** (exponent - fraction))
    return f"0x{decimal.startswith('-') << 127 | magnitude:X}"


def outcomes(tool: str, module: str) -> list[str]:
    """What each case has become: the operands of its use, with every name replaced by its op."""
    command = [tool, "--allow-unregistered-dialect", "--canonicalize"]
    output = subprocess.run(command, input=module, stdout=subprocess.PIPE, text=True, check=True).stdout
    known: dict[str, str] = {}
    found = []
    for line in output.splitlines():
        names, _, op = line.strip().rpartition(" = ")
        op = re.sub(r"%[\w-]+", lambda name: f"({known[name[0]]})", op)
        # Either dialect may make a constant of type `index` or `i1`.
        op = re.sub(r"^(arith|index|index\.bool)\.constant (\S+)( : index$)?", r"\2", op)
        op = re.sub(r"^\S+\.\S+(?= : f128$)", lambda number: quad_bits(number[0]), op)
        known.update((name, op) for name in names.split(", "))
        if op.startswith('"check.use"'):
            found.append(op.removeprefix('"check.use"(').rpartition(") : (")[0])
    return found


def agree(case: Case, ours: str, theirs: str) -> bool:
    is_exact = re.fullmatch(rf"\({case.exact}( : \w+)?\)", ours) is not None
    return ours == theirs or is_exact or (case.unportable and ours.startswith("(index."))


def main() -> None:
    cases = [*integer_cases(), *index_cases(), *float_cases(), *cast_cases()]
    module = "".join(function(start, cases[start : start + 100]) for start in range(0, len(cases), 100))
    results = zip(cases, outcomes(sys.argv[1], module), outcomes(sys.argv[2], module), strict=True)
    wrong = [(case, ours, theirs) for case, ours, theirs in results if not agree(case, ours, theirs)]
    for case, ours, theirs in wrong:
        print(f"{case.op.format(*case.operands)}: {ours}, but mlir-opt has {theirs}")
    print(f"folders: {len(cases) - len(wrong)} of {len(cases)} cases")
    sys.exit(1 if wrong else 0)


if __name__ == "__main__":
    main()
