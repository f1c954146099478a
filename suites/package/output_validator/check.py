"""Accepts any divisor of the input but 1 and itself."""

import sys
from pathlib import Path

number = int(Path(sys.argv[1]).read_text())
words = sys.stdin.read().split()
divisor = int(words[0]) if len(words) == 1 and words[0].isdecimal() else 0
if 1 < divisor < number and number % divisor == 0:
    sys.exit(42)
Path(sys.argv[3], "judgemessage.txt").write_text(f"{divisor} is no proper divisor\n")
sys.exit(43)
