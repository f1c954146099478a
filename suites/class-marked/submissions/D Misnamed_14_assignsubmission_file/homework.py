total = 0
for word in input().split():
    if word != "+":
        total += int(word)
print(total)
