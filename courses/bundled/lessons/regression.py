import numpy as np
from sklearn.datasets import load_diabetes
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error
from sklearn.model_selection import train_test_split

from grader import plots
from grader.illustrations import Illustrations
from grader.questions import Region

BMI = 2
ACTUAL, PREDICTED = [10, 14, 20, 26, 30], [12, 13, 23, 28, 24]


def line(bmi, progression, fitted):
    def draw(ax):
        ax.vlines(bmi, progression, fitted(bmi), color=plots.MUTED, lw=0.8)
        ax.plot([18, 42], fitted([18, 42]), label="prediction")
        ax.plot(bmi, progression, "o", ms=4, label="patient")

    alt = "Progression rises with BMI along a straight line, with patients widely scattered on both sides."
    return plots.plot(draw, alt=alt, x_label="BMI (kg/m²)", y_label="Progression")


def predicted(actual, predictions):
    def draw(ax):
        ax.plot([0, 350], [0, 350], "--", color=plots.MUTED)
        ax.plot(actual, predictions, "o", ms=4, color=plots.COLOURS[1])

    return plots.plot(
        draw,
        alt="Predictions rise with the actual values, in a broad cloud that is flatter than the diagonal.",
        x_label="Actual progression",
        y_label="Predicted progression",
        axes=Region(x=(0, 350), y=(0, 350)),
    )


def residuals(x, y, fits):
    def panel(fit):
        def draw(ax):
            ax.axhline(0, color=plots.MUTED, ls="--")
            ax.plot(x, y - fit, ".", color=plots.COLOURS[1])

        return draw

    return plots.panels(
        dict(zip(["Residuals of a line", "With the square added"], map(panel, fits), strict=True)),
        axes=Region(x=(-2.2, 2.2), y=(-4, 4)),
        alt="On the left, residuals form a U around the zero line. On the right they form a level band.",
    )


def generate(rng):
    X, y = load_diabetes(return_X_y=True, scaled=False)
    X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.3, random_state=1)
    slope, intercept = np.polyfit(X_train[:, BMI], y_train, 1).round(1)
    fitted = np.poly1d([slope, intercept])
    predictions = LinearRegression().fit(X_train, y_train).predict(X_test)

    feature = np.linspace(-2, 2, 70)
    outcome = rng.normal(feature + feature**2, 0.45)
    fits = [np.polyval(np.polyfit(feature, outcome, degree), feature) for degree in (1, 2)]
    return Illustrations(
        figures={
            "line": line(X_train[:40, BMI], y_train[:40], fitted),
            "predicted": predicted(y_test, predictions),
            "residuals": residuals(feature, outcome, fits),
        },
        values={
            "patients": str(len(y)),
            "lowest": f"{y.min():.0f}",
            "highest": f"{y.max():.0f}",
            "intercept": f"{intercept:.1f}",
            "slope": f"{slope:.1f}",
            "at_30": f"{fitted(30):.0f}",
            "mae": f"{mean_absolute_error(ACTUAL, PREDICTED):.1f}",
            "rmse": f"{root_mean_squared_error(ACTUAL, PREDICTED):.2f}",
            "r2": f"{r2_score(ACTUAL, PREDICTED):.3f}",
            "test_r2": f"{r2_score(y_test, predictions):.2f}",
            "test_mae": f"{mean_absolute_error(y_test, predictions):.0f}",
            "baseline_mae": f"{np.abs(y_test - y_train.mean()).mean():.0f}",
            "straight_r2": f"{r2_score(outcome, fits[0]):.2f}",
            "curved_r2": f"{r2_score(outcome, fits[1]):.2f}",
        },
    )
