import re
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.path import Path

from grader import plots
from grader.questions import Region

AXES = Region(x=(0, 10), y=(-5, 15))
POINTS = np.array([(2, 1), (8, 12), (5, -3), (7.5, 4)])
CLASSES = [0, 1, 0, 1]
NAMES = ["ill", "well"]


def scattered(ax):
    plots.scatter(ax, POINTS, CLASSES, NAMES)


def elements(figure, tag):
    return list(ElementTree.fromstring(figure.svg).iter(f"{{http://www.w3.org/2000/svg}}{tag}"))


def in_plot_units(x, y, frame=plots.FRAME):
    width, height = plots.SIZE
    return np.interp(x / width, frame.x, AXES.x), np.interp(1 - y / height, frame.y, AXES.y)


def test_the_same_plot_gives_the_same_small_anonymous_file():
    first, second = (plots.plot(scattered, alt="", axes=AXES) for _ in range(2))
    assert first.svg == second.svg
    assert len(first.svg) < 8000
    assert not re.search("metadata|matplotlib|style|date", first.svg, re.IGNORECASE)
    ids = re.findall(r' id="([^"]*)"', first.svg)
    assert all(re.fullmatch(r"i\d+", name) for name in ids)
    assert set(re.findall(r'(?:href="|url\()#(\w+)', first.svg)) == set(ids)


def test_labels_stay_text_whatever_they_hold():
    label = '<script>&"$5 or $10" href="#a" url(#b)'
    figure = plots.plot(scattered, alt="", x_label=label)
    assert {label, *NAMES} <= {text.text for text in elements(figure, "text")}
    assert re.findall('font-family="([^"]*)"', figure.svg) == ["sans-serif"]


def test_a_click_on_a_marker_lands_on_its_point_and_each_class_has_a_shape():
    target = Region(x=(0, 1), y=(0, 1))
    click = plots.click(scattered, alt="", x_label="A", y_label="B", axes=AXES, targets=[target])
    shapes = {f"#{path.get('id')}": path.get("d") for path in elements(click.plot, "path")}
    markers = elements(click.plot, "use")
    places = np.array([in_plot_units(float(m.get("x")), float(m.get("y")), click.frame) for m in markers])
    misses = np.linalg.norm(POINTS[:, None] - places, axis=2)
    assert misses.min(axis=1).max() < 0.01
    first, second, third, fourth = (shapes[markers[index].get("href")] for index in misses.argmin(axis=1))
    assert first == third != second == fourth


def test_a_class_map_agrees_with_asking_everywhere_at_a_fraction_of_the_cost():
    asked = []

    def predict(at):
        asked.append(len(at))
        return (np.hypot(at[:, 0] - 4, at[:, 1] - 3) > 3) * (1 + (at[:, 0] > 6))

    found = plots.class_map(predict, AXES)
    assert sum(asked) < found.size / 10
    x, y = np.meshgrid(np.linspace(*AXES.x, len(found)), np.linspace(*AXES.y, len(found)))
    assert (found.ravel() == predict(np.column_stack([x.ravel(), y.ravel()]))).all()


def test_the_first_class_is_the_one_shaded():
    found = plots.class_map(lambda at: at[:, 1] < 2 * at[:, 0] - 3, AXES)
    figure = plots.plot(lambda ax: plots.regions(ax, found, AXES), alt="")
    (shade,) = (path for path in elements(figure, "path") if path.get("fill") == plots.COLOURS[0])
    corners = np.array(re.findall(r"-?[\d.]+", shade.get("d")), float).reshape(-1, 2)
    outline = Path(np.column_stack(in_plot_units(*corners.T)))
    assert outline.contains_points([(1, 10), (4.9, 7), (5.1, 7), (9, 0)]).tolist() == [
        True,
        True,
        False,
        False,
    ]


@pytest.mark.parametrize("only", [0, 1])
def test_a_model_that_predicts_one_class_shades_all_or_nothing(only):
    found = plots.class_map(lambda at: np.full(len(at), only), AXES)
    figure = plots.panels({"Constant": lambda ax: plots.regions(ax, found, AXES)}, axes=AXES, alt="")
    assert (plots.COLOURS[0] in figure.svg) == (only == 0)


def test_a_data_table_does_not_keep_the_order_it_was_given():
    table = plots.point_table(POINTS, CLASSES, NAMES, ["A", "B"])
    assert table.rows == [["2", "1", "ill"], ["5", "-3", "ill"], ["7.5", "4", "well"], ["8", "12", "well"]]


def test_a_tree_is_drawn_and_tabled_as_given():
    fever = plots.Node("Fever", {"no": plots.Node("home"), "yes": plots.Node("refer")})
    figure = plots.tree(plots.Node("Cough", {"dry": fever, "wet": plots.Node("review")}), alt="")
    x, y = ({text.text: float(text.get(axis)) for text in elements(figure, "text")} for axis in "xy")
    assert x["home"] == x["no"] < x["Fever"] == x["dry"] < x["refer"] == x["yes"] < x["review"] == x["wet"]
    assert y["Cough"] < y["dry"] < y["Fever"] < y["no"] < y["home"]
    assert figure.table.rows[:3] == [
        ["1", "", "", "Cough"],
        ["2", "1", "dry", "Fever"],
        ["3", "2", "no", "home"],
    ]


def test_more_classes_than_shapes_are_refused():
    with pytest.raises(ValueError, match="at most 5 classes"):
        plots.plot(lambda ax: plots.scatter(ax, POINTS, CLASSES, list("abcdef")), alt="")


def test_hatching_keeps_its_pattern():
    figure = plots.plot(lambda ax: ax.bar([1, 2], [3, 4], hatch="//"), alt="")
    (pattern,) = elements(figure, "pattern")
    assert f'fill="url(#{pattern.get("id")})"' in figure.svg
