def search(item: int, ordered: list[int]) -> int:
    print("searching for", item)
    return sum(other <= item for other in ordered)


print(search(int(input("Item: ")), [1, 2, 3]))


class Stack:
    def __init__(self) -> None:
        self.items: list[int] = []

    def push(self, item: int) -> None:
        self.items.append(item)

    def pop(self) -> int:
        return self.items.pop() if self.items else 0
