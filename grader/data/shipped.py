"""The data sets that come with scikit-learn."""

import pandas as pd


def sklearn_table(name: str) -> pd.DataFrame:
    """Return one of the data sets, in its own units and with its classes by name."""
    from sklearn import datasets  # Large, and needed only while a course loads.

    if name == "diabetes":
        return datasets.load_diabetes(as_frame=True, scaled=False).frame
    bunch = getattr(datasets, f"load_{name}")(as_frame=True)
    return bunch.frame.assign(target=bunch.target_names[bunch.target])
