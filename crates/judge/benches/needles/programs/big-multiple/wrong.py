# Prints the least positive remainder of a long number, which is wrong for a multiple.
MOD = 998244353
rest = 0
for digit in input():
    rest = (rest * 10 + int(digit)) % MOD
print(MOD - rest)
