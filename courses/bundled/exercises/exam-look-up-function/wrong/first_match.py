"""Trusts the first matching patient, whatever the others say."""


def look_up(rows, labels, new):
    matching = [label for row, label in zip(rows, labels, strict=True) if row == new]
    voters = matching[:1] or labels
    # `max` returns the first of several that tie.
    return max(sorted(set(voters)), key=voters.count)
