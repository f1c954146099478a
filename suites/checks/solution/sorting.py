def insertion_sort(items: list[int]) -> list[int]:
    """Returns a sorted copy."""
    result: list[int] = []
    for item in items:
        place = len(result)
        while place > 0 and result[place - 1] > item:
            place -= 1
        result.insert(place, item)
    return result
