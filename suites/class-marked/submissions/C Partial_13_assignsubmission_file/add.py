w = input().split()
print(int(w[0]) + int(w[2]))
