import numpy as np

from grader import plots
from grader.illustrations import Illustrations
from grader.questions import Figure, Region

MESSAGES = 1000
HOLDING = {"swollen": 20, "pain": 250, "the": 900}
MACHINES = ["no pain", "pain today"]


def idf(holding):
    return np.log(MESSAGES / holding)


def idf_curve():
    def draw(ax):
        holding = np.geomspace(5, MESSAGES, 60)
        ax.plot(holding, idf(holding), color=plots.COLOURS[1])
        for word, count in HOLDING.items():
            ax.plot(count, idf(count), "o", color=plots.COLOURS[0])
            ax.text(count + 20, idf(count) + 0.15, word, style="italic")

    return plots.plot(
        draw,
        alt="IDF is high for rare words, and falls to zero for a word that is in every message.",
        x_label="Messages that hold the word (DF)",
        y_label="IDF",
        axes=Region(x=(0, 1040), y=(0, 5.5)),
    )


def map_reduce():
    tokens = " ".join(MACHINES).split()
    words = sorted(set(tokens))
    machine_at = dict(zip(MACHINES, (145, 275), strict=True))
    word_at = dict(zip(words, (110, 210, 310), strict=True))
    heights = {"Records": 235, "Map": 168, "Shuffle": 92, "Reduce": 25}
    records, mapped, shuffled, reduced = heights.values()

    def draw(canvas):
        ax = canvas.add_axes((0, 0, 1, 1), xlim=(0, 360), ylim=(0, 260))
        ax.set_axis_off()

        def box(x, y, text):
            frame = {"boxstyle": "round,pad=0.5", "fc": "white", "ec": plots.MUTED}
            ax.text(x, y, text, ha="center", va="center", size=11, bbox=frame)

        for name, y in heights.items():
            ax.text(2, y, name, va="center", size=11, weight="bold")
        for text, x in machine_at.items():
            ax.plot([x, x], [records, mapped], color=plots.COLOURS[1])
            for word in text.split():
                ax.plot([x, word_at[word]], [mapped, shuffled], color=plots.COLOURS[1])
            box(x, records, f"“{text}”")
            box(x, mapped, "  ".join(f"({word}, 1)" for word in text.split()))
        for word, x in word_at.items():
            ax.plot([x, x], [shuffled, reduced], color=plots.COLOURS[1])
            box(x, shuffled, f"{word}: {[1] * tokens.count(word)}")
            box(x, reduced, f"{word}: {tokens.count(word)}")

    return Figure(
        svg=plots.render(draw, (360, 260)),
        alt="One machine holds “no pain” and another “pain today”. Map pairs each word with a 1, shuffle "
        "gathers each word's ones, and reduce adds them: no 1, pain 2, today 1.",
    )


def generate(rng):
    nurse, office = 0.25 * 0.04 * 0.03, 0.75 * 0.01 * 0.002
    return Illustrations(
        figures={"idf": idf_curve(), "map_reduce": map_reduce()},
        values={
            "the": f"{3 * idf(HOLDING['the']):.2f}",
            "swollen": f"{idf(HOLDING['swollen']):.2f}",
            "posterior": f"{nurse / (nurse + office):.0%}",
        },
    )
