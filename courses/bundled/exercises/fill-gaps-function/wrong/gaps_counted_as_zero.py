import pandas as pd


def fill_gaps(train, new):
    filled = new.copy()
    for name, column in train.items():
        value = column.sum() / len(column) if pd.api.types.is_numeric_dtype(column) else column.mode()[0]
        filled[name] = new[name].fillna(value)
    return filled
