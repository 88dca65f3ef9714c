# Forgets to remove the duplicate rows.
import pandas as pd


def summarise(frame):
    summary = {}
    for name, column in frame.items():
        entry = {"missing": column.isna().sum()}
        if pd.api.types.is_numeric_dtype(column):
            entry["mean"] = column.mean()
            entry["median"] = column.median()
            entry["range"] = column.max() - column.min()
        else:
            entry["mode"] = min(column.mode())
        summary[name] = entry
    return summary
