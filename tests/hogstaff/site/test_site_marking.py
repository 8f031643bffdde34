"""Marking on the site, beside score sheets and commands, on a class that came from a download."""

import io
import math
import re
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from gradebook_class import Course
from helpers import HOST_FLAGS, edited, flat, rows_of, run
from served_class import PIG, UNDECIDED, Served, eventually, roster

from hogstaff.record import MarkedClass
from hogstaff.site.keeper import PoliteRecord

SPARES = "".join(f'def spare{n}():\n    """Doc."""\n\n\n' for n in range(5))
UNUSED = edited(PIG, ("def main():", SPARES + "def main():"))
FILES = {
    "ada": PIG,
    "cy": UNUSED,
    "dee": UNUSED,
    "eli": UNDECIDED,
    "fay": PIG,
    "gus": PIG,
    "hal": "def",
}
FILES |= {"ivo": PIG, "jun": PIG}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("download")
    teams = ("Ada Bo", "Cy", "Dee", "Eli", "Fay", "Gus", "Hal", "Ivo", "Jun", "Kai")
    ids = {name.lower(): 100 + n for n, name in enumerate(" ".join(teams).split())}
    with zipfile.ZipFile(folder / "work.zip", "w") as download:
        for name, text in FILES.items():
            download.writestr(f"example{name}_{ids[name]}_9{ids[name]}_pig.py", text)
    listed = re.sub(r"(?m)^[a-z]+(?=,[A-Z])", lambda name: str(ids[name[0]]), roster(*teams))
    (folder / "roster.csv").write_text(listed)
    served = Served(folder, "pig")
    flags = ["--out", served.out, "--roster", folder / "roster.csv", *HOST_FLAGS]
    assert run("-m", "hogstaff", "grade", "pig", folder / "work.zip", *flags).returncode == 0
    with served.running():
        yield served


def person(site, name):
    return site.person(f"{name}@example.edu")


def student(site, name):
    return site.visitor(by_name(site, "links.csv", "id")[name])


def by_name(site, file, column):
    return {row["name"].split()[0].lower(): row[column] for row in rows_of(site.out / file)}


def total(site, name, column="total"):
    site.totals()
    return by_name(site, "totals.csv", column)[name]


def test_it_takes_no_work_and_shows_no_mark_before_the_release(site):
    ada = student(site, "ada")
    assert ada.upload(PIG, "pig.py").status == ada.get("/final").status == 403
    assert ada.get("/hand-ins/1").status == 403 and "34" not in ada.get("/work").text


def test_a_change_never_overwrites_one_that_its_page_did_not_show(site):
    tess, theo, ada = site.visitor("tess"), site.visitor("theo"), person(site, "ada")
    stale = theo.get(f"/staff/pairs/{ada}")
    assert re.search(r"Tess Tutor, \w+ \d+ \w+, \d\d:\d\d", tess.mark(ada, style="5").text)
    assert theo.mark(ada, stale, note="Well done").status == 200  # Another box is no clash.
    clash = theo.mark(ada, stale, style="3", line="2", comment="Kept too")
    assert clash.status == 409 and "Tess Tutor set “5”" in clash.text
    assert total(site, "bo", "style") == "5" and clash.fields()["comment"] == "Kept too"
    saved = theo.mark(ada, clash).text
    assert total(site, "bo", "style") == "3" and "Theo Tutor: Kept too" in saved
    assert "style override: 5Tess Tutor" in saved


def test_a_typo_does_not_hide_a_clash(site):
    tess, jun = site.visitor("tess"), person(site, "jun")
    stale = tess.get(f"/staff/pairs/{jun}")
    site.visitor("theo").mark(jun, style="2")
    refused = tess.mark(jun, stale, style="55")
    assert "out of range" in refused.text and "Theo Tutor set “2”" in refused.text
    assert tess.mark(jun, refused, style="").status == 200


def test_no_page_waits_for_a_renewal_that_is_giving_way_to_it(site):
    has_paused, is_served = threading.Event(), threading.Event()

    def is_busy():
        has_paused.set()
        return not is_served.is_set()

    with closing(PoliteRecord(site.out, is_busy)) as record, site.marked() as for_a_page:
        for_the_keeper, record.patient_until = MarkedClass(record), math.inf
        with ThreadPoolExecutor() as pool:
            renewal = pool.submit(lambda: for_the_keeper.pairs[0].outcome)
            try:
                assert has_paused.wait(60)
                outcome = pool.submit(lambda: for_a_page.pairs[0].outcome).result(20)
                assert not renewal.done()
            finally:
                is_served.set()
        assert renewal.result() == outcome


def test_of_many_who_save_at_once_one_wins_and_the_rest_are_told(site):
    fay, tas = person(site, "fay"), [site.visitor(name) for name in ("tess", "theo") * 3]
    page = tas[0].get(f"/staff/pairs/{fay}")

    def save(n):
        return tas[n].mark(fay, page, style=str(n), csrf_token=tas[n].csrf).status

    with ThreadPoolExecutor(6) as pool:
        statuses = list(pool.map(save, range(6)))
    assert sorted(statuses) == [200] + [409] * 5
    assert total(site, "fay", "style") == str(statuses.index(200))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"style": "7"}, "out of range"),
        ({"style": "lots"}, "is not a mark"),
        ({"note": "x" * 2001}, "over 2,000"),
        ({"comment": "Where?", "line": "9999"}, "needs a line"),
        ({"style": "1", "file": "an earlier one"}, "Another file counts now"),
        (
            {"adjustment-{}": "5", "seen-adjustment-{}": ""},
            "Adjustment, for Gus Example: “5” can't be kept",
        ),
    ],
)
def test_a_bad_entry_or_one_that_is_not_a_tas_to_make_saves_nothing(site, changes, message):
    gus, before = person(site, "gus"), total(site, "gus")
    reply = site.visitor("tess").mark(gus, **{k.format(gus): v for k, v in changes.items()})
    assert reply.status == 409 and message in reply.text and total(site, "gus") == before


def test_waiving_works_the_mark_out_again_for_that_pair_alone(site):
    tess, cy = site.visitor("tess"), person(site, "cy")
    names = [n[5:] for n in tess.get(f"/staff/pairs/{cy}").fields() if n.startswith("seen-unused")]
    proposed = float(total(site, "cy", "style"))

    def rule(subject, ruling):
        reply = tess.mark(cy, **{subject.replace("-", "_"): ruling})
        return float(total(site, "cy", "style")) - proposed, reply.text

    # Four of the five use the criterion up, so the fifth takes the place of the first.
    assert [rule(name, "waived")[0] for name in names[:3]] == [0, 0.25, 0.5]
    assert rule(names[2], "accepted")[0] == 0.25 and float(total(site, "dee", "style")) == proposed
    tess.mark(cy, style=str(proposed - 1))
    gain, said = rule(names[3], "waived")
    assert gain == -1 and "stays as it was typed" in said


def test_a_ta_settles_an_undecided_check_on_its_evidence(site):
    tess, eli = site.visitor("tess"), person(site, "eli")
    page = tess.get(f"/staff/pairs/{eli}")
    assert "Hal it is." in page.soup.select_one("details[open] .evidence").text
    assert total(site, "eli") == ""
    checks = [n[5:].replace("-", "_") for n in page.fields() if n.startswith("seen-check")]
    tess.mark(eli, **dict.fromkeys(checks, "right"))
    assert total(site, "eli", "correctness") == "34"
    tess.mark(eli, **dict.fromkeys(checks, "wrong"))
    assert total(site, "eli", "correctness") == total(site, "eli", "grader_correctness") != "34"
    boss = site.visitor("instructor")
    tick = boss.mark(eli, correctness="2").soup.select_one("[type=checkbox][name^=keep]")["name"]
    assert total(site, "eli") == ""  # It may have been meant as the undecided points alone.
    boss.mark(eli, **{tick: "on"})
    assert total(site, "eli", "correctness") == "2"


def test_sheets_and_the_site_keep_in_step_and_a_clash_waits_for_a_person(site):
    tess, ivo, sheet = site.visitor("tess"), person(site, "ivo"), Course(site.folder)
    ids = [by_name(site, "links.csv", "id")["ivo"]]
    total(site, "ivo")
    sheet.type_in(ids, style_override="2")
    eventually(lambda: "scores.csv, row" in tess.get(f"/staff/pairs/{ivo}").text)
    opened = site.folder / "open in Excel"
    opened.write_bytes(sheet.scores.read_bytes())
    tess.mark(ivo, style="3")
    eventually(lambda: by_name(site, "scores.csv", "style_override")["ivo"] == "3")
    sheet.type_in(ids, opened, style_override="4")
    opened.replace(sheet.scores)
    assert total(site, "ivo") == ""
    assert re.search("“3”: Tess Tutor.*“4”: .*scores.csv", tess.get(f"/staff/pairs/{ivo}").text)
    tess.mark(ivo, style="4")
    assert total(site, "ivo") == "38"
    opened.write_bytes(sheet.scores.read_bytes())
    tess.mark(ivo, style="")
    assert total(site, "ivo", "style_override") == ""
    sheet.type_in(ids, opened, style_override="5")
    opened.replace(sheet.scores)
    assert total(site, "ivo") == ""  # Emptying it was a change too.


def test_the_instructor_regrades_and_settles_what_that_leaves_in_doubt(site):
    boss, hal = site.visitor("instructor"), person(site, "hal")
    boss.mark(hal, style="1")
    path, seen = (
        f"/course/pairs/{hal}/regrade",
        boss.get(f"/staff/pairs/{hal}").fields(".after")["seen"],
    )
    assert boss.upload("%PDF", "pig.py", path, reason="x", seen=seen).status == 422
    assert boss.upload(PIG, "pig.py", path, reason="x", seen="another hand-in").status == 409
    boss.upload(PIG, "pig.py", path, reason="--cut short", seen=seen)
    assert "was 0 of 40" in boss.errand() and total(site, "hal") == ""
    link = boss.get("/course/").soup.find("a", string="Hal Example")["href"]
    assert "typed while another file counted" in boss.get(link).text
    tick = boss.get(link).soup.select_one("[type=checkbox][name^=keep]")["name"]
    boss.mark(hal)
    assert total(site, "hal") == ""
    site.visitor("tess").mark(hal, **{tick: "on"})
    assert total(site, "hal") == "35"
    undo = boss.get(link).soup.select_one("[name=undo]")["value"]
    boss.upload(UNUSED, "pig.py", path, reason="a second thought", seen=seen)
    boss.errand()
    assert boss.post(path, undo=undo).status == 409
    boss.post(path, undo=boss.get(link).soup.select_one("[name=undo]")["value"])
    assert "a second thought" in boss.errand() and total(site, "hal") == "35"
    boss.mark(person(site, "kai"), correctness="0")
    assert total(site, "kai") == "0"


def test_comments_are_reused_and_reach_the_final_page_and_the_zip(site):
    tess, boss, jun = site.visitor("tess"), site.visitor("instructor"), person(site, "jun")
    tess.mark(jun, line="3", comment="Name this better")
    page = tess.mark(jun, line="4", comment="Taken back")
    tess.mark(jun, withdraw=page.soup.select("[name=withdraw]")[-1]["value"])
    other = tess.get(f"/staff/pairs/{person(site, 'gus')}")
    assert "Name this better" in [tag["value"] for tag in other.soup.select("#usual option")]
    assert "Name this better" not in other.text  # Their file is the same, and is not Jun's.
    boss.post("/course/release")
    with zipfile.ZipFile(io.BytesIO(boss.get("/course/download/feedback").data)) as archive:
        [zipped] = [archive.read(name).decode() for name in archive.namelist() if "jun" in name]
    [saved] = site.out.glob("final/jun*.html")
    for text in (student(site, "jun").get("/final").text, flat(zipped), saved.read_text("utf-8")):
        assert "Tess Tutor: Name this better" in text and "Taken back" not in text
    compile(zipped, "pig.py", "exec")
    boss.post("/course/release", withdraw="1")


def test_the_upload_and_the_backup_have_what_the_site_has(site, tmp_path):
    boss, jun = site.visitor("instructor"), by_name(site, "links.csv", "id")["jun"]
    assert boss.get("/course/download/upload").status == 404
    export = f'Student,ID,Section,Pig (7)\nPoints Possible,,,80\n"Example, Jun",{jun},A,\n'
    boss.upload(export, "export.csv", "/course/export", column="Pig (7)")
    assert "1 mark put in" in boss.errand()
    assert f",{float(total(site, 'jun')) * 2:g}\n" in boss.get("/course/download/upload").html
    zipfile.ZipFile(io.BytesIO(boss.get("/course/download/backup").data)).extractall(tmp_path)
    run("-m", "hogstaff", "gradebook", tmp_path)
    marks = [[row["total"] for row in rows_of(top / "totals.csv")] for top in (tmp_path, site.out)]
    assert marks[0] == marks[1] and any(marks[0])


def test_pairs_are_shared_and_each_ta_goes_through_their_own(site):
    boss, tess = site.visitor("instructor"), site.visitor("tess")
    boss.post("/course/make/oral")
    assert "Done." in boss.errand()
    own = [a["href"] for a in tess.get("/staff/pairs/").soup.select_one("table").select("a")]
    assert 0 < len(own) < len(FILES)
    after = [tess.mark(number, next="1").url.rpartition("/")[2] for number in own]
    assert after == [*own[1:], ""]
