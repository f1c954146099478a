"""Usage: forbidden.py FILE NAME...  Prints each use of these names in code, and fails if there is one."""

import ast
import sys
from pathlib import Path

file, *forbidden = sys.argv[1:]
uses = []
for node in ast.walk(ast.parse(Path(file).read_bytes())):
    if isinstance(node, ast.Name) and node.id in forbidden:
        uses.append((node.lineno, node.id))
    elif isinstance(node, ast.Attribute) and node.attr in forbidden:
        uses.append((node.lineno, node.attr))
for line, name in sorted(uses):
    print(f"{file}, line {line}, uses {name}")
sys.exit(1 if uses else 0)
