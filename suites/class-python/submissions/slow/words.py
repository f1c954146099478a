import sys


def count(text: str) -> int:
    return len(text.split())


if __name__ == "__main__":
    sum(range(10**9))
    print(count(sys.stdin.read()))
