def look_up(rows, labels, new):
    """Return the commonest class among the past patients who match the new one."""
    raise NotImplementedError
