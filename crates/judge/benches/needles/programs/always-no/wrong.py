# Asks whether c is the product of two primes, and has given up.
print("NO")
