def insertion_sort(items: list[int]) -> list[int]:
    return sorted(items, key=abs)
