height = int(input("Height: "))
for width in range(1, height + 1):
    print("#" * width)
