def mean(values: list[float]) -> float:
    if not values:
        raise ValueError("no values")
    return sum(values) / len(values)


def median(values: list[float]) -> float:
    ordered = sorted(values)
    return mean(ordered[(len(ordered) - 1) // 2 : len(ordered) // 2 + 1])


if __name__ == "__main__":
    numbers = [float(word) for word in input().split()]
    print("mean", mean(numbers), "median", median(numbers))
