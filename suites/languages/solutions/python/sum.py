import sys


def add(first: int, second: int) -> int:
    return first + second


if __name__ == "__main__":
    try:
        first, second = map(int, input().split())
    except ValueError:
        sys.exit("expected two numbers")
    print(add(first, second))
