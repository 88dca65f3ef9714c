def neighbours_mean(rows, targets, new, k):
    distances = [sum((a - b) ** 2 for a, b in zip(row, new, strict=True)) for row in rows]
    # Sorting is stable, so a tie goes to the earlier row.
    nearest = sorted(range(len(rows)), key=lambda index: distances[index])[:k]
    return sum(targets[index] for index in nearest) / k
