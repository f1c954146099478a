print(sum(int(term) for term in input().split("+")))
