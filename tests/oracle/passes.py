#!/usr/bin/env python3
"""Check that passes turn valid files into IR that mlir-opt accepts.

    passes.py OPT PATH... -- '--canonicalize' '--unroll=factor=3 --cse'

Each PATH is a .mlir file or a folder of them. Each argument after `--` is one command line for OPT.
Only outputs that differ from the file as OPT prints it are handed to mlir-opt, all in one run.
"""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

MLIR_OPT = Path(os.environ.get("LLVM_BIN", "/usr/lib/llvm-22/bin")) / "mlir-opt"
SEPARATOR = b"// -----\n"


def run(tool: str | Path, flags: list[str], text: bytes) -> subprocess.CompletedProcess[bytes]:
    command = [str(tool), "--allow-unregistered-dialect", *flags]
    return subprocess.run(command, input=text, capture_output=True, timeout=600, check=False)


def refused(outputs: dict[Path, bytes]) -> dict[Path, str]:
    """The first error of mlir-opt for each output that it refuses."""
    files, line = {}, 1
    for path, text in outputs.items():
        # mlir-opt numbers a piece by the line of the separator before it.
        files[max(line - 1, 1)] = path
        line += text.count(b"\n") + 1
    done = run(MLIR_OPT, ["--split-input-file", "-o", os.devnull], SEPARATOR.join(outputs.values()))
    errors = re.findall(r"<stdin>:(\d+).*?error: (.*)", done.stderr.decode(errors="replace"))
    if done.returncode and not errors:
        sys.exit(f"mlir-opt failed: {done.stderr[:600]!r}")
    return {files[max(at for at in files if at <= int(start))]: why for start, why in reversed(errors)}


def main() -> None:
    if "--" not in sys.argv[3:]:
        sys.exit(__doc__)
    split = sys.argv.index("--")
    opt, *places = sys.argv[1:split]
    paths = [f for p in map(Path, places) for f in (sorted(p.rglob("*.mlir")) if p.is_dir() else [p])]
    plain = {path: run(opt, [], path.read_bytes()).stdout for path in paths}
    failures = 0
    for line in sys.argv[split + 1 :]:
        runs = {path: run(opt, shlex.split(line), path.read_bytes()) for path in paths}
        wrong = {path: done.stderr.decode()[:300] for path, done in runs.items() if done.returncode}
        changed = {p: done.stdout for p, done in runs.items() if done.stdout not in (plain[p], b"")}
        wrong |= refused(changed)
        for path, why in wrong.items():
            print(f"{line}: {path}: {why}")
        print(f"{line}: {len(paths) - len(wrong)} of {len(paths)} valid, {len(changed)} changed", flush=True)
        failures += len(wrong)
    sys.exit(1 if failures or not paths else 0)


if __name__ == "__main__":
    main()
