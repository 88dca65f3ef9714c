def probability(table, event, given):
    """The share of the rows matching `given` that also match `event`, or None if no row matches `given`."""
    # table[table["fee"] == 10] keeps the rows whose fee is 10, and len() counts rows.
    raise NotImplementedError
