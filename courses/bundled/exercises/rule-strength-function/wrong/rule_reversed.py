def rule_strength(baskets, left, right):
    def share(items):
        return sum(set(items) <= set(basket) for basket in baskets) / len(baskets)

    support = share(left + right)
    if not support:
        return 0, 0, 0
    return support, support / share(right), support / share(right) / share(left)
