"""hogstaff contest, as staff run it."""

import zipfile

import pytest
from browser import chromium
from helpers import flat, rows_of, run

from hogkit.hog.rules import CLASSIC
from hogkit.worker import limits
from hogstaff.contest import PUBLIC, Entrant, entries, hold
from hogstaff.contest.page import percent
from hogstaff.course import Course
from hogstaff.marking.official import Official
from hogstaff.record import open_record


def strategy(body):
    return f"import random\nseen = []\ndef final_strategy(score, opponent_score):\n    {body}\n"


CLASS = {
    "Quillon": strategy("return 0"),
    "Yevgenya": strategy("# *** YOUR CODE HERE ***\n    return 8"),
    "Zoë Xanthe": strategy("return 5"),
    # It differs from Quillon's only where its own play never leads.
    "Wystan": strategy("return 'x' if (score, opponent_score) == (5, 1) else 0"),
    "swap_strategy": strategy("return 6"),
    "=1+1 & Ulric": strategy("return 1"),
    "Randomir": strategy("return random.randint(4, 6)"),
    "Memorina": strategy("seen.append(1); return len(seen) % 11"),
    # No game against always_roll(5) comes here, but one against a single die does.
    "Illegard": strategy("return 11 if (score, opponent_score) == (0, 3) else 5"),
    "Crashwell": strategy("raise ValueError('by Crashwell')"),
    "Syntaxa": "def final_strategy(:\n",
    "Absentia": "def roll_dice(num_rolls): return 1\n",
    "Unstarta": strategy('"*** YOUR CODE HERE ***"\n    return 5'),
}
LEFT_OUT = {
    "Randomir": entries.RANDOM,
    "Memorina": entries.RANDOM,
    "Illegard": entries.ILLEGAL,
    "Crashwell": entries.ILLEGAL,
    "Syntaxa": entries.BROKEN,
    "Absentia": entries.MISSING,
    "Unstarta": entries.NOT_STARTED,
    "Emptina": entries.NO_FILE,
}

ROSTER = """id,name,partner
ada,Ada Example,bo
bo,Bo Sample,ada
cy,Cy Dummy,di
di,Di Mock,cy
"""
COURSE = "rules: {bacon: digit-gap 3, wild: sum-multiple 5, swap: gap 15}"


def contest(source, out, *flags):
    done = run("-m", "hogstaff", "contest", source, "--out", out, "--uncontained", *flags)
    assert "Traceback" not in done.output
    return done


def make_class(folder, files):
    for name, text in files.items():
        (folder / name).mkdir(parents=True)
        (folder / name / "hog.py").write_text(text, encoding="utf-8")
    return folder


@pytest.fixture
def whole_class(tmp_path):
    source = make_class(tmp_path / "Coursename", CLASS)
    (source / "Emptina").mkdir()
    (source / "Emptina" / "Emptina.pdf").write_bytes(b"%PDF")
    return source


def test_a_class(whole_class, tmp_path):
    out = tmp_path / "out"
    done = contest(whole_class, out, "--real-names")
    assert done.returncode == 0
    assert "6 entries played 15 matches" in done.output
    assert "by chance (1): - Quillon, Wystan" in flat(done.output)

    table = rows_of(out / "standings.csv")
    assert {row["name"]: row["reason"] for row in table if row["reason"]} == LEFT_OUT
    ranks = [(row["rank"], row["name"], row["wins"]) for row in table if row["status"] == "ranked"]
    assert ranks == [
        *[("1", "Zoë Xanthe", "5"), ("2", "swap_strategy", "4"), ("3", "Yevgenya", "3")],
        *[("4", "Quillon", "1"), ("4", "Wystan", "1"), ("6", "'=1+1 & Ulric", "0")],
    ]

    rates = {(row["a"], row["b"]): float(row["win_rate"]) for row in rows_of(out / "matches.csv")}
    assert len(rates) == 9 * 8 // 2
    assert rates["Zoë Xanthe", "Yevgenya"] == pytest.approx(1 - 0.4627137770, abs=1e-10)
    house = rates["swap_strategy (house)", "always_roll(5)"]
    assert house == pytest.approx(0.5739508344, abs=1e-10)
    assert rates["perfect player", "always_roll(5)"] == pytest.approx(0.72, abs=0.002)

    notes = {row["name"]: row for row in rows_of(tmp_path / "out-staff-only" / "entries.csv")}
    assert [name for name in notes if notes[name]["identical_group"]] == ["Quillon", "Wystan"]
    assert notes["Zoë Xanthe"]["same_as_house"] == "always_roll(5)"
    assert "final_strategy(0, 3): it returned 11" in notes["Illegard"]["detail"]
    page = (out / "index.html").read_text(encoding="utf-8")
    assert "=1+1 &amp; Ulric" in page
    assert "Zoë Xanthe wins 53.7286% against Yevgenya" in page
    assert "dentical" not in page


def test_pseudonyms_leave_no_real_name_in_public(whole_class, tmp_path):
    out = tmp_path / "out"
    for flags in (["--real-names"], []):  # Asking for names once doesn't ask for them always.
        assert contest(whole_class, out, *flags).returncode == 0
    public = "".join(path.read_text(encoding="utf-8") for path in out.rglob("*")).lower()
    real = {*CLASS, *LEFT_OUT, "Coursename", "Ulric", "Xanthe"} - {"swap_strategy"}
    assert [name for name in real if name.lower() in public] == []
    key = {
        row["shown_as"]: row["name"] for row in rows_of(tmp_path / "out-staff-only" / "entries.csv")
    }
    assert key[rows_of(out / "standings.csv")[0]["name"]] == "Zoë Xanthe"


def test_a_download_keeps_its_pseudonyms_when_an_entry_is_added(tmp_path):
    download, out, keys = tmp_path / "submissions.zip", tmp_path / "out", []
    for number, name in enumerate(("samplezed", "sampleada")):
        with zipfile.ZipFile(download, "a") as archive:
            archive.writestr(
                f"{name}_1000{number}_5000{number}_hog.py", strategy(f"return {number}")
            )
        assert contest(download, out).returncode == 0
        keys.append(
            {
                (r["name"], r["shown_as"])
                for r in rows_of(tmp_path / "out-staff-only" / "entries.csv")
            }
        )
    assert len(keys[0]) == 1
    assert keys[0] < keys[1]


def test_no_entry_at_all_is_not_a_success(tmp_path):
    done = contest(make_class(tmp_path / "in", {"Syntaxa": CLASS["Syntaxa"]}), tmp_path / "out")
    assert done.returncode == 1
    assert "Syntaxa: broken" in done.output


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("index.html", "My course page", "would be replaced"),
        ("staff-only/contest.json", '{"format": 2}', "later hogstaff"),
        ("staff-only/contest.json", "[", "damaged"),
    ],
)
def test_other_files_are_never_replaced(tmp_path, name, text, message):
    path = tmp_path / "out" / name
    path.parent.mkdir(parents=True)
    path.write_text(text)
    done = contest(make_class(tmp_path / "in", {"Quillon": CLASS["Quillon"]}), tmp_path / "out")
    assert (done.returncode, message in done.output, path.read_text()) == (2, True, text)


@pytest.mark.parametrize("name", ["in/Quillon/hog.py", "marks/grades.csv", "grades.csv"])
def test_a_folder_that_holds_work_or_marks_is_not_made_public(tmp_path, name):
    source = make_class(
        tmp_path / ("site/in" if "in/" in name else "in"), {"Quillon": CLASS["Quillon"]}
    )
    (tmp_path / "site" / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / "site" / name).touch()
    done = contest(source, tmp_path / "site")
    assert done.returncode == 2 and "would be published" in done.output


@pytest.mark.parametrize(
    "body", ["while score > 20: pass\n    return 5", "sum(range(10**5)); return 5"]
)
def test_too_slow(body, monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "SLOW", (0.3, 0.6))
    monkeypatch.setattr(limits, "WALL_FACTOR", 100)
    official = Official.probed("", Course(), tmp_path)
    tabled = entries.enter(official, entries.StrategyFile("", "hog.py", strategy(body).encode()))
    assert tabled.reason == entries.TOO_SLOW


def test_partners_and_the_courses_rules_are_remembered_and_edits_are_kept(tmp_path):
    files = {"ada": "return 5", "bo": "return 5", "cy": "return 3", "di": "return 4"}
    source = make_class(tmp_path / "in", {name: strategy(body) for name, body in files.items()})
    roster, course, out = tmp_path / "roster.csv", tmp_path / "course.yml", tmp_path / "out"
    roster.write_text(ROSTER)
    course.write_text(COURSE)
    assert (
        contest(source, out, "--roster", roster, "--course", course, "--real-names").returncode == 0
    )
    first = (out / "standings.csv").read_bytes()
    assert {row["name"]: row["reason"] for row in rows_of(out / "standings.csv")} == {
        "Ada Example and Bo Sample": "",
        "Cy Dummy and Di Mock": entries.UNCHOSEN,
        **dict.fromkeys(("always_roll(5)", "swap_strategy", "perfect player"), ""),
    }
    rates = {(row["a"], row["b"]): float(row["win_rate"]) for row in rows_of(out / "matches.csv")}
    assert rates["swap_strategy", "always_roll(5)"] == pytest.approx(0.5625726253, abs=1e-10)
    assert rates["perfect player", "swap_strategy"] > 0.6

    (out / "standings.csv").write_text("my prizes")
    assert "had been edited" in contest(source, out, "--real-names").output
    assert (out / "standings.csv").read_bytes() == first
    assert (tmp_path / "out-staff-only" / "standings.edited-1.csv").read_text() == "my prizes"
    assert {path.name for path in out.iterdir()} == {*PUBLIC}


def test_a_marks_folder_brings_its_roster_and_its_choice_of_file(tmp_path):
    source = make_class(tmp_path / "in", {"cy": strategy("return 3"), "di": strategy("return 5")})
    roster, marks, out = tmp_path / "roster.csv", tmp_path / "marks", tmp_path / "out"
    roster.write_text(ROSTER)
    for words in (
        ("grade", "hog", source, "--out", marks, "--roster", roster),
        ("regrade", marks, "di", "--counts"),
    ):
        assert run("-m", "hogstaff", *words, "--uncontained").returncode == 0
    assert contest(marks, out).returncode == 0
    [entry] = rows_of(marks / "out-staff-only" / "entries.csv")
    assert (entry["name"], entry["same_as_house"]) == ("Cy Dummy and Di Mock", "always_roll(5)")
    run("-m", "hogstaff", "feedback", marks)
    pages = [page.read_text("utf-8") for page in (marks / "final").glob("*.html")]
    assert len(pages) == 2 and all(f"your entry is {entry['shown_as']}." in page for page in pages)


@pytest.mark.parametrize(
    ("rate", "shown"),
    [(0.5372, "53.7"), (0.5004, "50.04"), (0.4996, "49.96"), (0.500002, "50.0002"), (0.5, "50.0")],
)
def test_a_win_is_never_shown_as_an_even_match(rate, shown):
    assert percent(rate, 1) == shown


def test_any_match_of_a_large_class_can_be_looked_up(tmp_path):
    names = [f"</script><b>{n}" for n in range(30)]
    names[0] = "Anastasia Featherstonehaugh-Example and Maximiliano de la Santísima Sample"
    class_ = [
        Entrant(name, entries.Tabled(bytes([dice]) * 10_000))
        for name, dice in zip(names, [5] * 15 + [8] * 15)
    ]
    with open_record(tmp_path / "private", create=True) as record:
        hold(record, tmp_path, class_, {}, CLASSIC)
    with chromium() as browser:
        page = browser.new_page()
        page.goto((tmp_path / "index.html").as_uri())
        assert set(page.locator("bdi").all_inner_texts()) == set(names)
        assert "Rank 1 is shared with 5 more" in page.inner_text("body")
        cells = page.locator("td:has(bdi), th:has(bdi)")
        assert cells.evaluate_all("all => all.every(e => e.scrollWidth <= e.clientWidth)")
        page.select_option("[name=one]", label=names[29])
        for other, verdict in ((0, "loses to"), (0, "46.2714% to 53.7286%"), (20, "draw")):
            page.select_option("[name=other]", label=names[other])
            assert verdict in page.inner_text("output")
        page.locator("canvas").click(position={"x": 400, "y": 2})
        assert "53.7286% to 46.2714%" in page.inner_text("output")
        page.goto("about:blank")
        page.go_back()
        page.locator("output", has_text="53.7286% to 46.2714%").wait_for(timeout=5000)
        row = page.evaluate(
            "[...document.querySelector('canvas').getContext('2d').getImageData(0, 0, 30, 1).data]"
        )
        assert bytes(row).hex() == "ffffffff" * 15 + "b2abd2ff" * 15  # A draw, and 52 to 55%.
