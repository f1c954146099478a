def search(item: int, ordered: list[int]) -> int:
    """Where the item belongs: before any that equal it."""
    return sum(other < item for other in ordered)


class Stack:
    def __init__(self) -> None:
        self.items: list[int] = []

    def push(self, item: int) -> None:
        self.items.append(item)

    def pop(self) -> int:
        return self.items.pop()
