answer = ""
while not (answer.isdigit() and 1 <= int(answer) <= 8):
    answer = input("Height: ")
for width in range(1, int(answer) + 1):
    print("#" * width)
