"""The handouts in a real browser. The demos are held to the rules in our hog.py."""

import re
import time
from itertools import product

import pytest
from browser import chromium

import hog
from dice import make_test_dice
from hogstaff.course import Course
from hogstaff.course.rules import compile_rules
from hogstaff.release import handout

# Types each case into a demo, and returns what the demo then says.
SWEEP = """([id, cases]) => {
  const form = document.getElementById(id);
  const fields = form.querySelectorAll("input");
  return cases.map((values) => {
    values.forEach((value, place) => { fields[place].value = value; });
    fields[0].dispatchEvent(new Event("input", { bubbles: true }));
    return form.querySelector("output strong").textContent;
  });
}"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture
def visit(browser, tmp_path):
    """Open a handout from a file, and insist that it raises no error and fetches nothing."""
    pages, errors, requests = [], [], []

    def open_page(game="hog", course=None, **options):
        path = tmp_path / "handout.html"
        path.write_text(handout.render(game, course or Course()), encoding="utf-8")
        page = browser.new_page(offline=True, reduced_motion="reduce", **options)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert errors == []
    assert set(requests) == {(tmp_path / "handout.html").as_uri()}


def numbers(text):
    return tuple(map(int, re.findall(r"\d+", text)))


def verdict(page, demo):
    return page.inner_text(f"#{demo} output strong")


def faces(page, demo):
    return [int(face) for face in page.locator(f"#{demo} .die").all_text_contents()]


def sweep(page, demo, cases):
    said = page.evaluate(SWEEP, [demo, [list(case) for case in cases]])
    assert len(said) == len(cases)
    return zip(cases, said)


def assert_scored_as_in_python(page):
    shown = faces(page, "pig-out")
    assert numbers(verdict(page, "pig-out")) == (hog.roll_dice(len(shown), make_test_dice(*shown)),)


def test_the_score_demos_agree_with_python(visit):
    page = visit()
    for (theirs,), said in sweep(page, "free-bacon", [(score,) for score in range(100)]):
        assert numbers(said) == (hog.take_turn(0, theirs),)
    for scores, said in sweep(page, "hog-wild", list(product(range(100), (0, 45, 99)))):
        assert ("four-sided" if hog.select_dice(*scores) is hog.four_sided else "six-sided") in said
    # Every double and its neighbours, and a spread of the rest.
    pairs = list(product(range(1, 160), range(100)))
    pairs = [pair for pair in pairs if abs(max(pair) - 2 * min(pair)) <= 1] + pairs[::53]
    for scores, said in sweep(page, "swine-swap", pairs):
        mine, theirs = hog.swine_swap(*scores)
        assert numbers(said) == (mine, theirs)
        assert ("You win" in said, "opponent wins" in said) == (mine >= 100, theirs >= 100)


def test_pig_out_agrees_with_python_by_mouse_and_by_keyboard(visit):
    page = visit()
    for count in (10, 5, 2):
        page.fill("#pig-out input", str(count))
        page.click("text=Roll them all")
        assert len(faces(page, "pig-out")) == count
        assert_scored_as_in_python(page)
    for first, second in ("15", "31", "62"):
        page.locator("#pig-out .die").first.focus()
        for key in (first, "Tab", second, "7", "0", "x"):
            page.keyboard.press(key)
        assert faces(page, "pig-out") == [int(first), int(second)]
        assert_scored_as_in_python(page)
    page.fill("#pig-out input", "1")
    assert_scored_as_in_python(page)


def test_a_die_rolls_alone_and_can_show_each_of_its_faces(visit):
    page = visit()
    for chance, four, six in ((0, 4, 6), (0.45, 3, 4), (0.999999, 1, 1)):
        page.evaluate("chance => { Math.random = () => chance; }", chance)
        page.locator("#pig-out .die").nth(1).click()
        page.locator("#hog-wild .die").first.press("Enter")
        assert faces(page, "pig-out") == [4, six, 6, 3]
        assert faces(page, "hog-wild") == [four, 4, 2]
        assert_scored_as_in_python(page)


def test_a_demo_asks_again_after_a_score_that_cannot_be(visit):
    page = visit()
    for typed in ("", "100", "-1", "2.5"):
        page.fill("#free-bacon input", typed)
        page.keyboard.press("Enter")
        assert verdict(page, "free-bacon") == "Type a whole number from 0 to 99."
    page.fill("#free-bacon input", "07")
    assert numbers(verdict(page, "free-bacon")) == (8,)
    page.click("text=100 and 50")
    assert verdict(page, "swine-swap").endswith("has 100. Your opponent wins!")


def test_tab_reaches_every_control_in_order(visit):
    page = visit()
    page.evaluate("""() => {
      window.controls = [...document.querySelectorAll("a, button, [type=number], :checked")];
      window.reached = [];
      addEventListener("focusin", (event) => reached.push(controls.indexOf(event.target)));
    }""")
    count = page.evaluate("controls.length")
    for _ in range(count):
        page.keyboard.press("Tab")
    assert page.evaluate("reached") == list(range(count)) and count > 40


@pytest.mark.parametrize("game", ["hog", "pig"])
def test_a_page_fits_a_small_phone(visit, game):
    course = Course("Programming " * 6, "Friday " * 12, "https://example.edu/" + "a" * 120)
    page = visit(game, course, viewport={"width": 320, "height": 600})
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_paper_has_the_text_in_dark_ink_and_no_buttons(visit):
    page = visit(color_scheme="dark")
    page.emulate_media(media="print")
    assert page.is_visible("#swine-swap output")
    assert not page.is_visible("nav") and not page.is_visible("text=Roll them all")
    for selector in ("h1", ".command", "pre"):
        colour = page.eval_on_selector(selector, "e => getComputedStyle(e).color")
        assert max(numbers(colour)) < 80


def test_windows_gets_its_own_commands(visit):
    page = visit("pig", user_agent="Mozilla/5.0 (Windows NT 10.0; Win64; x64)")
    commands = page.locator(".command")
    assert {text.split()[0] for text in commands.all_text_contents()} == {"py"}
    page.click("text=macOS or Linux")
    assert commands.first.inner_text() == "python3 pig_grader.py"


def test_the_rules_can_be_read_without_javascript(visit):
    page = visit(java_script_enabled=False)
    assert page.is_visible("text=Reach 20") and not page.is_visible("#swine-swap")


def test_a_double_click_rolls_all_the_dice(visit):
    page = visit()
    page.evaluate("() => { Math.random = () => 0.2; }")
    page.locator("#pig-out .die").first.dblclick()
    assert faces(page, "pig-out") == [5, 5, 5, 5]


@pytest.mark.parametrize(
    ("second", "seconds", "shown"),
    [(0, 0.15, [5, 5, 5, 5]), (1, 0.15, [5, 5, 6, 3]), (0, 1, [5, 2, 6, 3])],
)
def test_only_two_quick_taps_on_one_die_roll_them_all(visit, second, seconds, shown):
    page = visit(has_touch=True, is_mobile=True)
    page.evaluate("""() => {
      Math.random = () => 0.2;
      window.clicks = 0;
      addEventListener("click", () => { clicks += 1; });
    }""")
    dice = page.locator("#pig-out .die")
    dice.first.scroll_into_view_if_needed()
    screen, start = page.context.new_cdp_session(page), time.time()
    # Each tap states its own time, or a busy machine could come between the two.
    for tap, (place, when) in enumerate([(0, start), (second, start + seconds)], 1):
        time.sleep(max(0, when - time.time()))
        box = dice.nth(place).bounding_box()
        finger = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        for kind, points in (("touchStart", [finger]), ("touchEnd", [])):
            event = {"type": kind, "touchPoints": points, "timestamp": when}
            screen.send("Input.dispatchTouchEvent", event)
        page.wait_for_function(f"clicks === {tap}")
    assert faces(page, "pig-out") == shown


def test_the_demos_follow_a_courses_own_rules_at_every_score(visit):
    choice = {"bacon": "weighted 3", "wild": "ones-total 14", "swap": "gap 15"}
    rules = compile_rules(choice, (0.6, 0.61, 0.62))
    page = visit(course=Course(rules=rules))
    for (theirs,), said in sweep(page, "free-bacon", [(score,) for score in range(100)]):
        assert numbers(said) == (2 + (3 * (theirs // 10) + theirs % 10) % 10,)
    for (a, b), said in sweep(page, "hog-wild", list(product(range(100), range(0, 100, 3)))):
        assert ("four-sided" in said) == (a % 10 + b % 10 >= 14)
    for (a, b), said in sweep(page, "swine-swap", list(product(range(1, 160), range(100)))):
        assert numbers(said) == ((b, a) if abs(a - b) == 15 else (a, b))
    page.fill("#hog-wild [name=mine]", "38")
    page.fill("#hog-wild [name=theirs]", "17")
    assert rules.hog_wild.explain(38, 17) in page.inner_text("#hog-wild output").lower()
