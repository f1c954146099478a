def insertion_sort(items: list[int]) -> list[int]:
    return items[::-1]
