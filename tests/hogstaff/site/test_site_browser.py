"""The students' and the TAs' whole paths in a real browser, by keyboard, at two sizes."""

import pytest
from browser import chromium
from helpers import edited, flat
from served_class import HOG, STOPS, Served, due, eventually

PRINTS = edited(
    STOPS, ("        who = other(who)\n", "        print(score0)\n        who = other(who)\n")
)
SIZES = {"phone": (360, 740), "laptop": (1366, 768)}


class Keyboard:
    """One person, who has no mouse. Each page must fit its window, and break no policy."""

    def __init__(self, browser, size, link):
        width, height = SIZES[size]
        self.page = browser.new_context(viewport={"width": width, "height": height}).new_page()
        self.troubles, self.origin = [], link.partition("/in/")[0]
        self.page.on("console", lambda message: self.troubles.append(message.text))
        self.page.on("pageerror", lambda error: self.troubles.append(error))
        self.page.on("request", self._check_request)
        self.page.on("dialog", lambda dialog: dialog.accept())
        self.page.on("filechooser", lambda _: None)  # Now, or a key can be quicker than it.
        self.page.goto(link)

    def _check_request(self, request):
        if not request.url.startswith(self.origin):
            self.troubles.append(request.url)

    def reach(self, target):
        target = target.first.element_handle()
        for _ in range(150):
            if target.evaluate("it => it === document.activeElement"):
                return
            self.page.keyboard.press("Tab")
        pytest.fail(f"Tab never reaches {target}")

    def follow(self, name, role="link"):
        self.reach(self.page.get_by_role(role, name=name))
        with self.page.expect_navigation():
            self.page.keyboard.press("Enter")
        return self.read()

    def press(self, name):
        return self.follow(name, "button")

    def type(self, label, text):
        self.reach(self.page.get_by_label(label))
        self.page.keyboard.type(text)

    def read(self):
        self.page.wait_for_selector("meta[http-equiv=refresh]", state="detached", timeout=120_000)
        self.page.wait_for_load_state()
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth"), (
            self.page.url
        )
        boxes = self.page.locator("input:not([type=hidden]), textarea")
        assert boxes.evaluate_all("all => all.every(it => it.labels.length || it.ariaLabel)")
        assert not self.troubles
        return flat(self.page.inner_text("main"))

    def hand_in(self, file, text):
        file.write_text(text, encoding="utf-8")
        self.reach(self.page.get_by_label("Your hog.py"))
        with self.page.expect_file_chooser() as chooser:
            self.page.keyboard.press("Space")
        chooser.value.set_files(file)
        return self.press("Hand in")


@pytest.mark.parametrize("size", SIZES)
def test_from_a_link_to_the_final_page(tmp_path, size):
    served = Served(tmp_path, course=due(days=-2), teams=("Ada", "Bo", "Cy"))
    with chromium() as browser, served.running():
        names = ("ada", "bo", "tess", "instructor")
        ada, bo, tess, boss = (Keyboard(browser, size, served.links[name]) for name in names)
        ada.type("Their email", "bo@example.edu")
        ada.press("Invite")
        bo.follow("Your work")
        assert "You are now partners" in bo.press("Accept")
        result = ada.hand_in(tmp_path / "hog.py", PRINTS)
        assert "exact win rate" in result and "Rolling stops at the first 1" in result
        ada.reach(ada.page.get_by_role("button", name="Back"))  # The trace's stepper.
        bo.hand_in(tmp_path / "hog.py", HOG)
        bo.follow("All your hand-ins")
        assert "Receipt 1 now counts" in bo.press("Use this")
        eventually(lambda: "You are" in bo.follow("Leaderboard"))

        served.visitor("cy").hand_in(HOG)
        slots = tmp_path / "slots.csv"
        slots.write_text("ta,date,from,to,place\nTess Tutor,2040-10-09,14:00,15:00,Room 1\n")
        assert served.hogstaff("oral", "--slots", slots).returncode == 0
        assert "14:00–14:15, Room 1, with Tess Tutor" in ada.follow("Your work")
        assert "3 of 3" in tess.follow("Progress")
        tess.follow("Marking")
        tess.follow("Ada Example and Bo Example")
        tess.type("Line", "12")
        tess.type("Comment for their final page", "A clear name")
        assert "Tess Tutor: A clear name" in tess.press("Add")
        tess.page.locator("#L14").click()  # As on a tablet.
        tess.page.keyboard.type("Tapped")
        assert "Tess Tutor: Tapped" in tess.press("Add")
        key = tess.page.locator(".answer").first
        key.wait_for(state="attached", timeout=120_000)
        assert not key.is_visible()
        tess.reach(tess.page.get_by_text("Key", exact=True))
        tess.page.keyboard.press("Enter")
        assert key.is_visible()
        tess.type("Oral: Ada", "18")
        tess.type("Oral: Bo", "11,5")
        tess.reach(tess.page.get_by_label("Accept"))
        tess.page.keyboard.press("ArrowRight")
        said = tess.press("Save, and next pair")
        assert "Composition is now 3" in said and tess.page.inner_text("h1") == "Cy Example"

        boss.follow("Similar")
        boss.press("Compare them now")
        assert "Ada Example and Bo Example" in boss.follow("Go on")
        for name in ("Class", "Orals", "Course"):
            boss.follow(name)
        boss.follow("Replace someone's link")
        boss.follow("Course")
        boss.press("Release the marks")
        bo.follow("Your work")
        final = bo.follow("See your final marks")
        assert "Total 31 / 40" in final and "Line 14: Tapped" in final and "Waived" in final
        assert "no password" in bo.press("Sign out")


def test_a_marking_page_comes_before_its_questions_and_keeps_what_is_typed(tmp_path):
    served = Served(tmp_path, teams=("Ada Bo",))
    with chromium() as browser, served.running():
        served.visitor("ada").hand_in(STOPS)
        tess, held = Keyboard(browser, "laptop", served.links["tess"]), []

        def hold_the_first_fetch(route):
            if route.request.resource_type == "fetch" and not held:
                held.append(route)
            else:
                route.continue_()

        tess.page.route("**/staff/pairs/*", hold_the_first_fetch)
        tess.page.goto(f"{served.address}/staff/pairs/{served.person('ada')}")
        tess.type("Oral: Ada", "1")
        eventually(lambda: "They are being set" in tess.read() and held)[0].continue_()
        tess.page.wait_for_selector(".question", timeout=120_000)
        tess.page.keyboard.type("8")
        assert "They are being set" not in tess.read()
        asked = tess.page.inner_text("#questions")
        assert "Saved Ada" in tess.press("Save")
        assert tess.page.inner_text("#questions") == asked
        assert served.totals("oral") == {"ada": "18", "bo": ""}
