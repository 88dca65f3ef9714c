def worst_group(actual, predicted, groups):
    found = {}
    for ill, flagged, group in zip(actual, predicted, groups, strict=True):
        if ill:
            found.setdefault(group, []).append(flagged)
    sensitivity, name = min((sum(flags) / len(flags), group) for group, flags in found.items())
    return [name, sensitivity]
