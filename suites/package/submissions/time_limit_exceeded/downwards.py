n = int(input())
print(next(d for d in range(n - 1, max(1, n - 10**8), -1) if n % d == 0))
