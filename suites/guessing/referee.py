"""Answers each guess with "higher", "lower" or "right"."""

import sys
from pathlib import Path

secret = int(Path(sys.argv[1]).read_text())
for _ in range(7):
    line = sys.stdin.readline().strip()
    if not line.isdecimal():
        break
    if int(line) == secret:
        print("right", flush=True)
        sys.exit(42)
    print("higher" if secret > int(line) else "lower", flush=True)
Path(sys.argv[3], "teammessage.txt").write_text("the number was not found\n")
sys.exit(43)
