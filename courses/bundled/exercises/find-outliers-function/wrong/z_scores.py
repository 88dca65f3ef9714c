from statistics import mean, pstdev


def find_outliers(values, limit):
    middle, spread = mean(values), pstdev(values)
    return [position for position, value in enumerate(values) if abs(value - middle) > limit * spread]
