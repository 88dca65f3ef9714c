import re

from playwright.sync_api import expect

from exercises.labs import LABS
from tests.browsing import findings


def test_every_lab_follows_the_pointer_and_the_keys(site, visit, tmp_path):
    (tmp_path / "lessons").mkdir()
    (tmp_path / "course.yaml").write_text("slug: labs\ntitle: Labs\nlessons: [all]\n")
    (tmp_path / "lessons/all.md").write_text(
        "# Labs\n## All\n" + "".join(f"\n::: lab {n}\n:::\n" for n in LABS)
    )
    site.run("load", tmp_path)
    site.enrol("labs", "lab-student")
    page = visit(site, "lab-student")
    page.goto("/courses/labs/lessons/all/")

    for name in LABS:
        lab = page.locator(f"[data-lab={name}]")
        slider, plot = lab.get_by_role("slider"), lab.locator(".draggable").first
        rows = lab.locator("tbody:has(th[scope=row]) tr").evaluate_all(
            "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
        )

        def stands_at(index, lab=lab, slider=slider, rows=rows):
            label, *readings = rows[index]
            expect(lab.locator("dd")).to_have_text(readings)
            spoken = ".*".join(map(re.escape, [f"{label}: ", *readings]))
            expect(slider).to_have_attribute("aria-valuetext", re.compile(f"^{spoken}"))
            return lab.locator(".lab-panel").first.inner_html()

        plot.scroll_into_view_if_needed()
        grip, area = plot.locator(".grip").bounding_box(), plot.bounding_box()
        page.mouse.move(grip["x"] + grip["width"] / 2, grip["y"] + grip["height"] / 2)
        page.mouse.down()
        page.mouse.move(area["x"] + area["width"] + 20, area["y"] + 60, steps=3)
        last = stands_at(-1)
        page.mouse.up()
        page.keyboard.press("ArrowLeft")
        stands_at(-2)
        page.keyboard.press("Home")
        page.keyboard.press("ArrowRight")
        assert stands_at(1) != last
        expect(lab.get_by_role("status")).not_to_be_empty()

    depth = page.locator("[data-lab=tree-depth]")
    training = depth.locator(".lab-panel").first.inner_html()
    depth.get_by_label("Test patients").check()
    assert depth.locator(".lab-panel").first.inner_html() != training
    assert findings(page) == []

    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    # A finger drags the threshold too.
    lab = page.locator("[data-lab=threshold]")
    lab.locator(".draggable").scroll_into_view_if_needed()
    area, finger = lab.locator(".draggable").bounding_box(), page.context.new_cdp_session(page)
    for kind, across in (("touchStart", 0.2), ("touchMove", 0.6), ("touchMove", 1)):
        point = {"x": area["x"] + area["width"] * across, "y": area["y"] + 100}
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    expect(lab.locator(".lab-matrix th")).to_have_text(
        ["Predicted ill", "Predicted healthy", "Actually ill", "Actually healthy"]
    )
    expect(lab.locator(".lab-matrix b")).to_have_text(["0", "50", "0", "100"])
