n = int(input())
print(next((d for d in range(2, 100) if n % d == 0), 1))
