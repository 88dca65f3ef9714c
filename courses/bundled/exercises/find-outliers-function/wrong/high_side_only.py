from statistics import median


def find_outliers(values, limit):
    middle = median(values)
    mad = median(abs(value - middle) for value in values)
    return [position for position, value in enumerate(values) if value > middle + limit * mad]
