def rule_strength(baskets, left, right):
    """Return the support, confidence and lift of the rule left -> right."""
    raise NotImplementedError
