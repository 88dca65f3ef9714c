from statistics import median


def find_outliers(values, limit):
    middle = median(values)
    distances = [abs(value - middle) for value in values]
    # Multiplying the limit, where one might divide the distance, copes with a MAD of 0.
    furthest = limit * median(distances)
    return [position for position, distance in enumerate(distances) if distance > furthest]
