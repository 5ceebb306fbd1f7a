def rank(a: list[int], x: int) -> int:
    return sum(item <= x for item in a)
