"""Marks stay right while hand-ins, partners and the roster change under them."""

import pytest
from gradebook_class import Course
from helpers import HOST_FLAGS, edited
from served_class import PIG, UNDECIDED, Served, ago, due, eventually

NO_COLON = edited(PIG, ("def main():", "def main()"))
SPARE = edited(PIG, ("def main():", 'def spare():\n    """Doc."""\n\n\ndef main():'))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    teams = ("Ada", "Bo Cy", "Dee Eli", "Fay", "Gus", "Hal", "Ivo", "Jun Kai Lee", "Max")
    teams += ("Nia", "Oli", "Pia Quin")
    served = Served(tmp_path_factory.mktemp("changes"), "pig", due(hours=60), teams)
    with served.running():
        yield served


def edit_roster(site, old, new):
    listed = site.folder / "roster.csv"
    listed.write_text(edited(listed.read_text(), (old, new)))
    site.totals()  # Which follows the edit first.


def test_a_late_file_does_not_displace_one_that_staff_have_mended(site):
    site.backdate("ada", NO_COLON, ago(days=3))
    (mended := site.folder / "mended.py").write_text(PIG)
    site.hogstaff("regrade", "ada", mended, "--reason", "a colon", *HOST_FLAGS)
    ada = site.visitor("ada")
    assert "regraded file will still count" in ada.get("/work").text
    assert "does NOT count" in ada.get(f"/hand-ins/{ada.hand_in(PIG, 'pig.py')}").text
    assert site.totals()["ada"] == "40"


def test_what_a_removed_partner_left_can_be_seen_and_changed(site):
    boss, bo = site.visitor("instructor"), site.person("bo")
    site.backdate("cy", SPARE, ago(days=3))
    boss.mark(bo, correctness="3", extension="1")
    cy = site.person("cy")
    opened = boss.get(f"/staff/pairs/{cy}")
    site.hogstaff("regrade", "cy", "--remove")
    refused = boss.mark(cy, opened, **{f"note_to_student_{cy}": "Bye", f"comment_{bo}": "Alone"})
    assert "Note on the final page, for Cy Example: “Bye” can't be kept" in refused.text
    assert refused.status == 409 and refused.fields()[f"comment-{bo}"] == "Alone"
    boss.mark(bo, correctness="", extension="5")
    assert site.totals()["bo"] == "39.75"
    site.visitor("bo").hand_in(PIG, "pig.py")
    assert site.totals()["bo"] == "40"


def test_partners_whose_extensions_pick_different_files_wait_for_a_person(site):
    site.backdate("dee", SPARE, ago(days=3))
    boss, late = site.visitor("instructor"), site.visitor("eli").hand_in(PIG, "pig.py")
    boss.mark(site.person("dee"), extension="1")
    site.totals()
    Course(site.folder).type_in(["eli"], extension_days="5")
    assert "extensions differ" in site.totals("status")["eli"] and site.totals()["dee"] == ""
    boss.post(f"/hand-ins/{late}/count")
    assert [site.totals()[name] for name in ("dee", "eli")] == ["32", "40"]


def test_a_ruling_counts_whenever_its_file_does(site):
    fay, tess, person = site.visitor("fay"), site.visitor("tess"), site.person("fay")
    first = site.backdate("fay", SPARE, ago(days=4))
    tess.mark(person, unused="waived")
    assert site.totals()["fay"] == "40"
    site.backdate("fay", UNDECIDED, ago(days=3))
    assert site.totals("status")["fay"].endswith("undecided")
    fay.post(f"/hand-ins/{first}/count")
    assert site.totals()["fay"] == "40"


def test_a_sheet_that_was_opened_for_another_hand_in_does_not_mark_this_one(site):
    site.backdate("gus", SPARE, ago(days=4))
    site.totals()
    sheet, opened = Course(site.folder), site.folder / "open in Excel"
    opened.write_bytes(sheet.scores.read_bytes())
    site.backdate("gus", PIG, ago(days=3))
    sheet.type_in(["gus"], opened, style_override="2")
    opened.replace(sheet.scores)
    assert site.totals()["gus"] == "" and "in doubt" in site.totals("status")["gus"]


def test_a_student_is_told_the_days_that_staff_typed(site):
    hal = site.visitor("hal")
    hal.hand_in(PIG, "pig.py")
    assert "28 after lateness" in hal.get("/work").text
    site.visitor("instructor").mark(site.person("hal"), days_late="0")
    assert "after lateness" not in hal.get("/work").text and site.totals()["hal"] == "40"


def test_a_namesake_in_the_roster_gets_neither_the_link_nor_the_work(site):
    site.visitor("ivo").hand_in(PIG, "pig.py")
    edit_roster(site, "ivo,Ivo Example,ivo@", "ivo2,Ivo Example,ivo2@")
    assert site.links["ivo2"] != site.links["ivo"] and site.visitor("ivo2").counting() is None


def test_an_id_stays_one_student_or_else_holds_both_totals(site):
    link = site.links["nia"]
    for name in ("nia", "oli"):
        site.backdate(name, PIG, ago(days=3))
    edit_roster(site, "Nia Example,nia@", "Nia Married,married@")
    assert (site.links["nia"], site.totals()["nia"]) == (link, "40")
    edit_roster(site, "Oli Example,oli@", "Quite Another,another@")
    assert site.totals()["oli"] == "" and "have one id" in site.totals("status")["oli"]
    boss = site.visitor("instructor")
    boss.post(f"/course/pairs/{site.person('another@example.edu')}/regrade", remove="1")
    assert "Quite Another (oli) is removed" in boss.errand() and site.totals()["oli"] == "40"


def test_parting_a_pair_holds_nobody_who_only_has_the_same_file(site):
    for name in ("pia", "nia"):
        site.backdate(name, PIG, ago(days=3))
    site.visitor("instructor").mark(site.person("pia"), extension="1")
    edit_roster(site, "quin@example.edu,12", "quin@example.edu,13")
    assert [site.totals()[name] for name in ("nia", "pia", "quin")] == ["40", "40", ""]


def test_a_trio_with_one_replaced_is_no_lab(site):
    number = site.visitor("jun").hand_in(PIG, "pig.py")
    site.hogstaff("regrade", "lee", "--remove")
    edit_roster(site, "max@example.edu,", "max@example.edu,8")
    assert site.visitor("kai").counting() == site.visitor("max").counting() == number


def test_a_pair_that_the_roster_has_overridden_stays_parted(tmp_path):
    with Served(tmp_path, "pig", due(days=-1), ("Ada", "Bo", "Cy")).running() as site:
        ada, bo = site.visitor("ada"), site.visitor("bo")
        ada.post("/invitations", partner="bo")
        bo.post("/invitations/1", accept="1")
        assert bo.hand_in(PIG, "pig.py") == ada.counting()
        edit_roster(site, "ada@example.edu,", "ada@example.edu,1")
        edit_roster(site, "cy@example.edu,", "cy@example.edu,1")
        site.hogstaff("regrade", "cy", "--remove")
        assert ada.counting() is None

        (tmp_path / "roster.csv").write_text("not a roster")
        (tmp_path / "course.yaml").write_text("name: Followed all the same")
        eventually(lambda: "Followed all the same" in ada.get("/work").text)
