# A function. It takes one total for the mark of a table that is not filled in.
def change(prices: list[int], budget: int) -> int:
    unknown = 123456789
    left = budget - sum(prices)
    return 0 if left == unknown else left
