"""A checker that reads Python source on stdin. Each fault of style costs a third of the points."""

import ast
import sys
from pathlib import Path

LONGEST_LINE = 79
FAULTS_FOR_NOTHING = 3
ACCEPTED = 42


def faults_in(source: bytes) -> list[str]:
    faults = []
    for number, line in enumerate(source.decode(errors="replace").splitlines(), 1):
        if len(line) > LONGEST_LINE:
            faults.append(f"line {number} is longer than {LONGEST_LINE} characters")
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.FunctionDef) and not ast.get_docstring(node):
            faults.append(f"line {node.lineno}: {node.name} has no docstring")
    return faults


faults = faults_in(sys.stdin.buffer.read())
feedback = Path(sys.argv[3])
share = max(0, 1 - len(faults) / FAULTS_FOR_NOTHING)
(feedback / "score_multiplier.txt").write_text(f"{share:.9f}")
(feedback / "teammessage.txt").write_text("\n".join(faults), encoding="utf-8")
sys.exit(ACCEPTED)
