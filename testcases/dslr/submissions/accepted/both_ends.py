# Searches from A and from B in turn, since a search from one end is too slow in Python.
import sys


def left(v):
    return v % 1000 * 10 + v // 1000


def right(v):
    return v % 10 * 1000 + v // 10


def successors(v):
    return (v * 2 % 10000, "D"), ((v - 1) % 10000, "S"), (left(v), "L"), (right(v), "R")


def predecessors(v):
    halves = () if v % 2 else ((v // 2, "D"), (v // 2 + 5000, "D"))
    return halves + (((v + 1) % 10000, "S"), (right(v), "L"), (left(v), "R"))


def shortest(a, b):
    routes = [{a: ""}, {b: ""}]
    rims = [[a], [b]]
    while True:
        side = 0 if len(rims[0]) <= len(rims[1]) else 1
        own, other = routes[side], routes[1 - side]
        neighbours = predecessors if side else successors
        rim = []
        for v in rims[side]:
            for w, letter in neighbours(v):
                if w not in own:
                    own[w] = own[v] + letter
                    if w in other:
                        return routes[0][w] + routes[1][w][::-1]
                    rim.append(w)
        rims[side] = rim


for _ in range(int(sys.stdin.readline())):
    a, b = map(int, sys.stdin.readline().split())
    print(shortest(a, b))
