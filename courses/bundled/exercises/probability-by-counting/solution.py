def matching(table, wanted):
    for column, value in wanted.items():
        table = table[table[column] == value]
    return table


def probability(table, event, given):
    group = matching(table, given)
    if len(group) == 0:
        return None
    return len(matching(group, event)) / len(group)
