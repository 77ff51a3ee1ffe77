"""Seeded MLIR text for the benchmarks. Each function takes a size and a random source."""

import random
from collections.abc import Callable

import workload

Shape = Callable[[random.Random, int], str]


def shape(name: str) -> Shape:
    return lambda rng, size: "".join(workload.SHAPES[name](rng, size))


def affine_nests(rng: random.Random, size: int) -> str:
    def function(number: int) -> str:
        n, shift = rng.randrange(8, 64), rng.randrange(1, 8)
        ty = "memref<128x128xf32>"
        return f"""func.func @f{number}(%a: {ty}, %b: {ty}) {{
  affine.for %i = 0 to {n} {{
    affine.for %j = affine_map<(i) -> (i)>(%i) to {n} step {shift} {{
      %x = affine.load %a[%i + {shift}, %j floordiv 2] : {ty}
      affine.if affine_set<(i, j) : (i + j - {shift} >= 0)>(%i, %j) {{
        %y = arith.mulf %x, %x : f32
        affine.store %y, %b[%j, %i mod {shift + 1}] : {ty}
      }}
    }}
  }}
  return
}}
"""

    return "".join(map(function, range(size)))


def guards(rng: random.Random, size: int) -> str:
    def guard(n: int) -> str:
        return f"""    %k{n} = arith.constant {rng.randrange(200)} : index
    %g{n} = arith.cmpi ult, %i, %k{n} : index
    scf.if %g{n} {{
      memref.store %i, %m[%i] : memref<?xindex>
    }}
"""

    constants = "".join(f"  %c{n} = arith.constant {n} : index\n" for n in (0, 1, 100))
    loop = f"  scf.for %i = %c0 to %c100 step %c1 {{\n{''.join(map(guard, range(size)))}  }}\n"
    return f"func.func @f(%m: memref<?xindex>) {{\n{constants}{loop}  return\n}}\n"


def marked_for_outlining(rng: random.Random, size: int) -> str:
    lines = shape("structured")(rng, size).splitlines(keepends=True)
    return "".join(line.replace(" : ", " {outline} : ") if "arith.muli" in line else line for line in lines)


def decimal_constant(rng: random.Random, size: int) -> str:
    numbers = ", ".join(f"{rng.uniform(-1, 1):.6e}" for _ in range(size))
    return f"%0 = arith.constant dense<[{numbers}]> : tensor<{size}xf32>\n"


def hex_constant(rng: random.Random, size: int) -> str:
    return f'%0 = arith.constant dense<"0x{rng.randbytes(4 * size).hex()}"> : tensor<{size}xi32>\n'


def faulty_functions(rng: random.Random, size: int) -> str:
    def function(number: int) -> str:
        ty = rng.choice(["i8", "i16", "i32"])
        return f"func.func @f{number}(%a: {ty}) -> i64 {{\n  return %a : {ty}\n}}\n"

    return "".join(map(function, range(size)))
