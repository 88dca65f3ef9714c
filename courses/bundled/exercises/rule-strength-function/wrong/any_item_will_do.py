def rule_strength(baskets, left, right):
    with_left = [basket for basket in baskets if any(item in basket for item in left)]
    with_right = [basket for basket in baskets if any(item in basket for item in right)]
    both = sum(basket in with_right for basket in with_left)
    if not both:
        return 0, 0, 0
    confidence = both / len(with_left)
    return both / len(baskets), confidence, confidence * len(baskets) / len(with_right)
