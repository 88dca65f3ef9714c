"""Sorts distances with their targets, so that the smaller target wins a tie."""


def neighbours_mean(rows, targets, new, k):
    distances = [sum((a - b) ** 2 for a, b in zip(row, new, strict=True)) for row in rows]
    nearest = sorted(range(len(rows)), key=lambda index: (distances[index], targets[index]))[:k]
    return sum(targets[index] for index in nearest) / k
