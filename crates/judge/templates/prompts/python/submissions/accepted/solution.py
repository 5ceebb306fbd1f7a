rows = 0
while not 1 <= rows <= 9:
    rows = int(input("How many rows? "))
for row in range(1, rows + 1):
    print("*" * row)
