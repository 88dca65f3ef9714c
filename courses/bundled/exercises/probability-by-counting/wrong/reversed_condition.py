# Finds P(given | event).
def matching(table, wanted):
    for column, value in wanted.items():
        table = table[table[column] == value]
    return table


def probability(table, event, given):
    group = matching(table, event)
    if len(group) == 0:
        return None
    return len(matching(group, given)) / len(group)
