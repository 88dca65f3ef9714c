def look_up(rows, labels, new):
    matching = [label for row, label in zip(rows, labels, strict=True) if row == new]
    voters = matching or labels
    # `max` returns the first of several that tie.
    return max(sorted(set(voters)), key=voters.count)
