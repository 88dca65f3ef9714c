"""Gives a tie to the class that it met first."""


def look_up(rows, labels, new):
    matching = [label for row, label in zip(rows, labels, strict=True) if row == new]
    voters = matching or labels
    # `max` returns the first of several that tie.
    return max(voters, key=voters.count)
