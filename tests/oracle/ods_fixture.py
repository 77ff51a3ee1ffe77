#!/usr/bin/env python3
"""Check that the saved dump and import of tests/e2e/ods/Kit.td are up to date, or write them.

    ods_fixture.py BIN [--write]

The dump keeps only the records that the dialect reaches and the fields that implir-tblgen names.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

LLVM = Path(os.environ.get("LLVM_BIN", "/usr/lib/llvm-22/bin"))
ROOT = Path(__file__).resolve().parents[2]
FOLDER = ROOT / "tests/e2e/ods"
SOURCE = FOLDER / "Kit.td"
INCLUDE = f"-I{LLVM.parent / 'include'}"


def output(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def pruned(records: dict[str, Any]) -> str:
    code = "".join(path.read_text() for path in (ROOT / "crates/implir-tblgen/src").rglob("*.rs"))
    words = set(re.findall(r'"(!?\w+)"', code)) | {"def", "args"}
    own = [name for name, record in records.items() if name[0] != "!" and SOURCE.name in record["!locs"][-1]]
    pending, kept = [name for name in own if not records[name]["!anonymous"]], {}

    def trim(value: Any) -> Any:
        if isinstance(value, list):
            return [trim(item) for item in value]
        if not isinstance(value, dict):
            return value
        if "def" in value:
            pending.append(value["def"])
            return {"def": value["def"]}
        return {key: trim(item) for key, item in value.items() if key in words and item not in (None, "", [])}

    while pending:
        name = pending.pop()
        if name not in kept:
            record = records[name] | {"!superclasses": [c for c in records[name]["!superclasses"] if c in words]}
            if name not in own or record["!anonymous"]:
                # The prose and the code of MLIR's own records are not needed.
                record = {key: item for key, item in record.items() if not re.match("description|extra|!locs", key)}
            kept[name] = trim(record)
        if not pending:
            predicate = {name: records[name].get("predicate") or {} for name in records["!instanceof"]["Constraint"]}
            named = (name for name in predicate if name not in kept and not records[name]["!anonymous"])
            pending = [name for name in named if predicate[name].get("def") in kept]
    classes = {name: [r for r in all_of if r in kept] for name, all_of in records["!instanceof"].items() if name in words}
    kept["!instanceof"] = {name: members for name, members in classes.items() if members}
    lines = (f"{json.dumps(name)}:{json.dumps(kept[name], separators=(',', ':'))}" for name in sorted(kept))
    return "{\n" + ",\n".join(lines) + "\n}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("bin", type=Path, help="the directory that has implir-tblgen")
    parser.add_argument("--write", action="store_true")
    args = parser.parse_args()
    command = [args.bin / "implir-tblgen", "import", "--assume-inlinable=kit"]
    code = output(*command, INCLUDE, f"--llvm-tblgen={LLVM / 'llvm-tblgen'}", SOURCE)
    if args.write:
        records = json.loads(output(LLVM / "llvm-tblgen", "--dump-json", INCLUDE, SOURCE))
        (FOLDER / "Kit.json").write_text(pruned(records))
        (FOLDER / "kit.rs").write_text(code)
    if not code == (FOLDER / "kit.rs").read_text() == output(*command, FOLDER / "Kit.json"):
        sys.exit("Kit.td, Kit.json and kit.rs disagree")

    with tempfile.TemporaryDirectory() as scratch:
        wrong = Path(scratch, "Wrong.td")
        for text, expected in [
            ('include "mlir/IR/OpBase.td"', r"could not find include file(?s:.*)help: add the directory"),
            ("def A : Missing;", r"Wrong.td:1:9: error: Couldn't find class 'Missing'"),
        ]:
            wrong.write_text(text)
            done = subprocess.run([*command, wrong], capture_output=True, text=True, check=False)
            if done.returncode != 1 or done.stdout or not re.search(expected, done.stderr):
                sys.exit(f"for `{text}`, expected {expected}, but got:\n{done.stderr}")
    print("the fixture is up to date, and TableGen's errors get through")


if __name__ == "__main__":
    main()
