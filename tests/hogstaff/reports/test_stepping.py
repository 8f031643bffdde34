"""A trace on a feedback page, in a real browser."""

import pytest
from browser import chromium
from helpers import HOST_FLAGS, classic, edited, run

MARKUP = "</samp><img src=x onerror=alert(1)>"
SLIPS = [
    ("pig_out = True", "return 1"),
    ("    total = 0\n", f"    total, word = 0, {MARKUP!r}\n"),
    (" or score1 == 2 * score0", ""),
    (
        "    if opponent_score == 2 * (score + 1):\n",
        "    if True:\n        return 5\n    if False:\n",
    ),
]


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    (folder / "in" / "Ada Example").mkdir(parents=True)
    (folder / "in" / "Ada Example" / "hog.py").write_text(edited(classic("hog"), *SLIPS))
    run("-m", "hogstaff", "grade", "hog", folder / "in", "--out", folder / "marks", *HOST_FLAGS)
    run("-m", "hogstaff", "feedback", folder / "marks")
    return [next((folder / "marks" / kind).glob("*.html")) for kind in ("feedback", "final")]


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


@pytest.mark.parametrize("width", [375, 1200])
@pytest.mark.parametrize("which", [0, 1], ids=["feedback", "final"])
def test_a_student_steps_through_it_beside_their_code(browser, pages, which, width):
    page, errors = browser.new_page(viewport={"width": width, "height": 800}), []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(pages[which].as_uri())
    run_of = page.locator("#problem-1 .run")
    assert run_of.locator(".listing .now").inner_text().split() == ["22", "return", "1"]
    run_of.get_by_role("button", name="Back").click()
    assert "if outcome == 1" in run_of.locator(".listing .now").inner_text()
    assert run_of.locator("li.now samp").inner_text() == "True"
    assert "outcome = 1" in run_of.locator("output").inner_text()
    run_of.get_by_role("slider").press("Home")
    assert run_of.locator("output").inner_text().startswith("Step 1 of 7. num_rolls = 2")
    run_of.get_by_role("button", name="Next").click()
    assert MARKUP in run_of.locator("output").inner_text()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert (errors, page.locator("img").count()) == ([], 0)


def test_it_can_be_read_without_javascript(browser, pages):
    page = browser.new_page(java_script_enabled=False)
    page.goto(pages[0].as_uri())
    rows = page.locator("#problem-4 .run").first.locator("li").all_inner_texts()
    assert "calls strategy0(3, 6)" in rows[-1]
    assert page.locator("button").count() == 0


def test_a_final_page_does_not_ask_for_more_work(pages):
    text = pages[1].read_text("utf-8")
    assert "This strategy works, and earns 0 points." in text
    assert "points so far" not in text and "--coach" not in text
