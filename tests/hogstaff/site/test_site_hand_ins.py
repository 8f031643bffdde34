"""Handing in: receipts, results, which one counts, and what happens when things go wrong."""

import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest
from helpers import HOST_FLAGS, flat, rows_of, run, solution
from hypothesis import given, settings
from hypothesis import strategies as st
from served_class import BROKEN, HOG, PIG, STOPS, Served, ago, due, eventually

from hogstaff.course.markers import strip_solutions
from hogstaff.record.history import counting

linux = pytest.mark.skipif(sys.platform != "linux", reason="it looks into the server's process")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    teams = ("Ada Bo", "Cy", "Dee", "Eli", "Fay", "Gus", "Hal", "Ivo", "Jun", "Kai", "Lee", "Max")
    teams += ("Nia", "Oli Pia Quin Rae", "Sol", "Uma")
    with Served(
        tmp_path_factory.mktemp("site"), course=due(days=-2), teams=teams
    ).running() as served:
        yield served


@pytest.fixture(scope="module")
def overdue(tmp_path_factory):
    teams = ("Ada Bo", "Cy", "Dee", "Eli", "Fay", "Gus Hal")
    with Served(
        tmp_path_factory.mktemp("late"), course=due(hours=30), teams=teams
    ).running() as served:
        yield served


def test_submit_asks_for_the_link_once_and_gives_the_official_result(site):
    link = site.links["ada"]
    first = site.submit(STOPS, stdin=f" <{link}>.\n")
    assert first.returncode == 0, first.output
    said = flat(first.stdout)
    assert said.index("Handing in as Ada Example, with Bo") < said.index("Handed in. Receipt")
    assert said.index("That counts as on time") < said.index("Rolling stops at the first 1")
    second = site.submit(HOG)
    assert second.returncode == 0 and "Paste" not in second.stdout
    official = run("autograder.py", site.folder / "hog.py").stdout
    assert official in second.stdout and "win rate" in official
    kept = site.folder / "home" / ".hogkit" / "hog-link"
    assert kept.read_text() == link + "\n" and (os.name == "nt" or not kept.stat().st_mode & 0o077)
    assert link not in first.output + second.output
    assert site.visitor("bo").get("/work").text.count("Ada Example") == 3  # One history.


@pytest.mark.parametrize(
    ("text", "link", "message"),
    [
        (HOG, "", "not a personal link"),
        (HOG, "{site}/in/" + "0" * 40, "may be cut short"),
        (HOG, "http://hog.example.edu/in/abc", "doesn't start with https"),
        (HOG, "{site}/elsewhere/in/abc", "was not the course's site"),
        (HOG, "{tess}", "not for Tess Tutor"),
        (PIG, "{cy}", "none of Hog's problems"),
        ("", "{cy}", "is empty"),
    ],
    ids=range(7),
)
def test_submit_says_plainly_when_it_could_not(site, tmp_path, text, link, message):
    done = site.submit(text, link.format(site=site.address, **site.links), home=tmp_path)
    assert done.returncode == 1 and not done.stderr
    assert "NOT handed in" in done.stdout and message in flat(done.stdout)
    assert site.visitor("cy").counting() is None
    assert (tmp_path / ".hogkit").exists() == (text == PIG)  # Only a link that works is kept.


def test_submit_goes_with_no_other_flag():
    done = run("hog_grader.py", "--submit", "-q", "1")
    assert done.returncode == 2 and "whole file" in done.stderr


@pytest.mark.parametrize(
    ("name", "content", "status", "message"),
    [
        ("hog.py", b"#" * 1_000_001, 422, "limit of 1 MB"),
        ("hog.py", b"#" * 3_000_000, 413, "larger than the limit"),
        ("hog.py", b"%PDF-1.4", 422, "is a PDF"),
        ("hog.zip", b"PK\x03\x04", 422, "is a zip"),
        ("dice.py", b"def six_sided(): return 4", 422, "none of Hog's problems"),
        ("", b"", 422, "No file was chosen"),
    ],
    ids=range(6),
)
def test_a_wrong_file_is_refused_and_earlier_work_stands(site, name, content, status, message):
    dee = site.visitor("dee")
    earlier = dee.counting() or dee.hand_in(HOG)
    reply = dee.upload(content, name)
    assert reply.status == status and message in reply.text and "Not handed in" in reply.text
    assert dee.counting() == earlier


def test_a_file_comes_back_byte_for_byte_however_it_was_saved_or_named(site):
    eli, data = site.visitor("eli"), HOG.replace("\n", "\r\n").encode("utf-16")
    number = eli.hand_in(data, "hog (1).py.txt")
    assert eli.get(f"/hand-ins/{number}/file").data == data
    assert "9 of 9" in eli.get(f"/hand-ins/{number}").text


def test_handing_in_too_often_is_refused(site):
    fay = site.visitor("fay")
    replies = [fay.upload(HOG) for _ in range(13)]
    assert [reply.status for reply in replies] == [200] * 12 + [429]
    assert "12 hand-ins a minute" in replies[-1].text and replies[-2].url.endswith(
        f"/{fay.counting()}"
    )
    assert site.visitor("gus").upload(HOG).status == 200


def test_the_latest_usable_one_counts_unless_they_choose_another(site):
    hal = site.visitor("hal")
    first, second = hal.hand_in(HOG), hal.hand_in(STOPS)
    assert hal.counting() == second
    assert f"Receipt {first} earns more" in hal.get(f"/hand-ins/{second}").text
    hal.post(f"/hand-ins/{first}/count")
    for text, why in ((BROKEN, "it can't be run"), (strip_solutions(solution("hog")), "it has no")):
        page = hal.get(f"/hand-ins/{hal.hand_in(text)}").text
        assert f"does NOT count, since {why}" in page and hal.counting() == first
    assert site.totals("correctness")["hal"] == "17"
    assert hal.hand_in(STOPS) == hal.counting()
    assert site.totals("correctness")["hal"] == "16.5"


def test_a_late_one_is_priced_first_and_displaces_nothing_until_it_is_chosen(overdue):
    half = HOG.replace("def make_averaged", "def f").replace("def play", "def g")
    on_time, ada = overdue.backdate("ada", half, ago(days=2)), overdue.visitor("ada")
    warning = "2 days late, which costs 4 points"
    assert warning in ada.get("/work").text
    declined = overdue.submit(HOG, overdue.links["bo"], stdin="n\n")
    assert declined.returncode == 1 and warning in flat(declined.stdout)
    sent = overdue.submit(HOG)
    assert sent.returncode == 0 and "does NOT count, since it is late" in flat(sent.stdout)
    assert ada.counting() == on_time and overdue.totals("late_penalty")["bo"] == "0"
    chosen = overdue.submit(HOG, stdin="y\ny\n")
    assert f"Receipt {ada.counting()} now counts" in chosen.stdout
    assert overdue.totals("late_penalty")["ada"] == "4"


def test_an_extension_from_the_site_or_a_sheet_puts_the_later_one_in_force(overdue):
    later = {}
    for name in ("cy", "dee"):
        overdue.backdate(name, STOPS, ago(days=2))
        later[name] = overdue.visitor(name).hand_in(HOG)
    boss, cy = overdue.visitor("instructor"), overdue.person("cy")
    assert "Cy Example: 27 / 40" in boss.mark(cy, extension="2", oral="7").text
    assert "Cy Example: 28 / 40" in boss.mark(cy, oral="8").text
    sheet = overdue.folder / "tess.csv"
    sheet.write_text("id,extension_days,oral\ndee,1.5,10\n")
    overdue.hogstaff("gradebook", "--scores", sheet)
    assert {row["id"]: row["total"] for row in rows_of(overdue.out / "totals.csv")}["dee"] == "30"
    assert {name: overdue.visitor(name).counting() for name in later} == later
    assert "With your extension" in overdue.visitor("cy").get("/work").text
    boss.post("/course/release")
    assert [overdue.visitor(name).upload(HOG).status for name in ("cy", "eli")] == [200, 403]
    boss.post("/course/release", withdraw="1")


def test_an_extension_holds_whichever_partner_hands_in_and_however_often(overdue):
    boss, gus = overdue.visitor("instructor"), overdue.person("gus")
    boss.mark(gus, extension="3")
    for name, text in (("gus", STOPS), ("hal", HOG)):
        overdue.visitor(name).hand_in(text)
        assert overdue.totals("status")["hal"] == "no total: no oral mark"
        boss.mark(gus, extension="4")
    assert overdue.totals("code")["gus"] == "20"


def test_nobody_joins_a_pair_after_the_deadline(overdue):
    overdue.visitor("instructor").mark(overdue.person("fay"), extension="9")
    assert overdue.visitor("fay").post("/invitations", partner="eli").status == 403


HISTORY = st.lists(st.tuples(st.integers(0, 1), st.booleans()), min_size=1, max_size=8)


@settings(derandomize=True, deadline=None, database=None)
@given(HISTORY, st.data())
def test_what_counts_is_never_displaced_by_a_later_day_or_an_unusable_file(steps, data):
    history, choices, days, before = [], [], 0, None
    for number, (wait, usable) in enumerate(steps, 1):
        days += wait
        new = SimpleNamespace(
            handin=SimpleNamespace(number=number), days_late=days, is_usable=usable
        )
        history.append(new)
        now = counting(history, choices)
        if before and before.is_usable:
            assert now is (new if usable and days <= before.days_late else before)
        before = now
        if data.draw(st.booleans()):
            before = data.draw(st.sampled_from(history))
            choices.append(SimpleNamespace(handin=before.handin.number, made_for=(str(number),)))
            assert counting(history, choices) is before


def invitation(visitor):
    return visitor.get("/work").soup.select_one('form[action^="/invitations/"]')["action"]


def test_partners_by_invitation_share_one_history_until_they_are_parted(site):
    ivo, jun, kai = map(site.visitor, ("ivo", "jun", "kai"))
    own = {"ivo": ivo.hand_in(STOPS), "jun": jun.hand_in(HOG)}
    for nobody in ("ivo", "ada@example.edu", "zed", ""):
        assert ivo.post("/invitations", partner=nobody).status == 409
    assert "Jun Example" not in ivo.post("/invitations", partner=" JUN@example.edu ").text
    kai.post("/invitations", partner="jun")
    ours, kais = invitation(ivo), invitation(kai)
    assert ivo.post(ours, accept="1").status == kai.post(ours, accept="1").status == 409
    assert ivo.get(f"/hand-ins/{own['jun']}").status == 404
    assert "You are now partners" in jun.post(ours, accept="1").text
    assert (
        ivo.counting() == jun.counting() == own["jun"] and jun.post(kais, accept="1").status == 403
    )
    listed = site.folder / "roster.csv"
    listed.write_text(listed.read_text().replace("Ivo Example", "Ivo Renamed"))
    eventually(lambda: "Ivo Renamed and Jun" in jun.get("/work").text)
    site.visitor("instructor").post(f"/course/pairs/{site.person('ivo')}/part")
    assert {"ivo": ivo.counting(), "jun": jun.counting()} == own


def test_a_lab_is_no_pair(site):
    number = site.visitor("oli").hand_in(HOG)
    assert site.visitor("pia").get(f"/hand-ins/{number}").status == 404
    assert "taken for a lab" in site.log


def test_staff_see_who_is_stuck_and_who_has_not_started(site):
    for n in range(3):
        site.visitor("lee").hand_in(f"{STOPS}# {n}\n")
    site.backdate("max", STOPS, ago(days=3))
    for text in (STOPS, STOPS, HOG, STOPS):
        site.visitor("nia").hand_in(text)
    soup = site.visitor("tess").get("/staff/").soup
    stuck, unstarted = (tag.text for tag in soup.select(".emails"))
    assert (
        stuck == "lee@example.edu, max@example.edu"
        and "uma@" in unstarted
        and "nia@" not in unstarted
    )
    assert "Stops at first one" in soup.select_one(".ranking").text and soup.select(
        ".problems .shares"
    )


def test_a_file_that_came_by_email_joins_the_history_and_a_removal_shuts_the_door(site):
    sol = site.visitor("sol")
    sol.hand_in(STOPS)
    (site.folder / "sol.py").write_text(HOG)
    done = run(
        "-m", "hogstaff", "grade", "hog", site.folder / "sol.py", "--out", site.out, *HOST_FLAGS
    )
    assert done.returncode == 0, done.output
    assert "staff put this file in" in sol.get(f"/hand-ins/{sol.counting()}").text
    assert "days late are not known" in site.totals("status")["sol"]
    site.hogstaff("regrade", "sol", "--remove")
    assert sol.get("/work").status == 401
    site.hogstaff("regrade", "sol", "--undo")
    assert sol.get("/work").status == 200


def children(pid):
    lists = (path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children"))
    return [int(child) for child in " ".join(lists).split()]


@linux
def test_no_receipt_is_lost_to_a_kill_a_full_disk_or_a_fault(tmp_path):
    import resource

    names = [f"S{n}" for n in range(4)]
    served, receipts = Served(tmp_path, "pig", teams=names).start(), {}

    def keep_sending(name):
        visitor = served.visitor(name.lower())
        with suppress(OSError):
            for n in range(10):
                text = f"{PIG}# {name} {n}\n"
                receipts[visitor.get("/api/pig", text.encode()).json["number"]] = text

    with ThreadPoolExecutor() as pool:
        pool.map(keep_sending, names)
        eventually(lambda: len(receipts) > 3)
        served.stop(signal.SIGKILL)
    assert "NOT handed in" in served.submit(PIG, served.links["s0"]).stdout
    with served.running():
        tess, student = served.visitor("tess"), served.visitor("s0")
        for number, text in receipts.items():
            assert tess.get(f"/hand-ins/{tess.wait(number)}/file").html == text

        before, pid, unlimited = student.counting(), served.process.pid, resource.RLIM_INFINITY
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (1, unlimited))
        full = served.submit(PIG + "# No room.\n", served.links["s0"])
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
        assert (
            full.returncode == 1 and "NOT handed in" in full.stdout and "can't save" in full.stdout
        )
        assert student.counting() == before

        slow = PIG + "\nimport time\ntime.sleep(1)\n"
        number = int(student.upload(slow, "pig.py").url.rpartition("/")[2])
        os.kill(
            eventually(lambda: [one for one in children(pid) if children(one)])[0], signal.SIGKILL
        )
        eventually(lambda: "no verdict on your code" in student.get(f"/hand-ins/{number}").text)
        assert "hogstaff grade" not in tess.get("/staff/pairs/").text
        assert "7 of 7" in student.get(f"/hand-ins/{student.wait(number)}").text


def test_an_edit_to_the_course_is_followed_and_a_slip_in_it_stops_nothing(tmp_path):
    with Served(tmp_path, "pig", "name: CS 1", ["Ada"]).running() as served:
        ada, course = served.visitor("ada"), tmp_path / "course.yaml"
        number = ada.hand_in(PIG, "pig.py")
        assert "/ 40" in ada.get("/work").text and ada.get("/leaderboard").status == 404
        course.write_text("style: manual\n")
        eventually(lambda: "34 / 34" in ada.get(f"/hand-ins/{number}").text)
        course.write_text("style: by hand\n")
        eventually(lambda: "not in force" in served.visitor("instructor").get("/course/").text)
        assert served.totals("status")["ada"] == "no total: no style mark"
        served.visitor("tess").mark(served.person("ada"), style="4.5")
        assert served.totals()["ada"] == "38.5"
