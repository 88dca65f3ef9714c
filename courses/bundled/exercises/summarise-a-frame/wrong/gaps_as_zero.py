# Divides by every row, as if each gap were a zero.
import pandas as pd


def summarise(frame):
    summary = {}
    for name, column in frame.drop_duplicates().items():
        entry = {"missing": column.isna().sum()}
        if pd.api.types.is_numeric_dtype(column):
            entry["mean"] = column.sum() / len(column)
            entry["median"] = column.median()
            entry["range"] = column.max() - column.min()
        else:
            entry["mode"] = min(column.mode())
        summary[name] = entry
    return summary
