import pandas as pd


def fill_gaps(train, new):
    filled = new.copy()
    for name, column in train.items():
        # Tied modes come back sorted.
        value = column.mean() if pd.api.types.is_numeric_dtype(column) else column.mode()[0]
        filled[name] = new[name].fillna(value)
    return filled
