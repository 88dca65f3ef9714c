"""Takes the group with the most misses, whatever its size."""


def worst_group(actual, predicted, groups):
    found = {}
    for ill, flagged, group in zip(actual, predicted, groups, strict=True):
        if ill:
            found.setdefault(group, []).append(flagged)
    name = max(sorted(found), key=lambda group: found[group].count(0))
    return [name, sum(found[name]) / len(found[name])]
