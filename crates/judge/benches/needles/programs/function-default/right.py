def change(prices: list[int], budget: int) -> int:
    left = budget - sum(prices)
    return left
