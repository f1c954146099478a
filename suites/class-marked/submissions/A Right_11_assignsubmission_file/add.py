terms = input().split("+")
print(sum(int(term) for term in terms))
