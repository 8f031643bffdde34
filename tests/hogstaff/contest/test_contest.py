"""hogstaff contest, as staff run it."""

import base64
import re
import zipfile
import zlib

import pytest
from helpers import flat, rows_of, run

from hogkit.grading import limits
from hogstaff.contest import entries
from hogstaff.contest.command import hold_contest
from hogstaff.contest.outputs import PUBLIC, Entry, claim
from hogstaff.official import Official
from hogstaff.sources import Submission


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
    done = contest(whole_class, out)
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

    notes = {row["name"]: row for row in rows_of(out / "staff-only" / "entries.csv")}
    assert [name for name in notes if notes[name]["identical_group"]] == ["Quillon", "Wystan"]
    assert notes["Zoë Xanthe"]["same_as_house"] == "always_roll(5)"
    assert "final_strategy(0, 3): it returned 11" in notes["Illegard"]["detail"]
    page = (out / "index.html").read_text(encoding="utf-8")
    assert "=1+1 &amp; Ulric" in page
    assert "Zoë Xanthe wins 53.7286% against Yevgenya" in page
    assert "dentical" not in page


def test_pseudonyms_leave_no_real_name_in_public(whole_class, tmp_path):
    out = tmp_path / "out"
    assert contest(whole_class, out, "--pseudonyms").returncode == 0
    public = "".join((out / name).read_text(encoding="utf-8") for name in PUBLIC).lower()
    real = {*CLASS, *LEFT_OUT, "Coursename", "Ulric", "Xanthe"} - {"swap_strategy"}
    assert [name for name in real if name.lower() in public] == []
    key = {row["shown_as"]: row["name"] for row in rows_of(out / "staff-only" / "entries.csv")}
    assert key[rows_of(out / "standings.csv")[0]["name"]] == "Zoë Xanthe"


def test_a_download_keeps_its_pseudonyms_when_an_entry_is_added(tmp_path):
    download, out, keys = tmp_path / "submissions.zip", tmp_path / "out", []
    for number, name in enumerate(("samplezed", "sampleada")):
        with zipfile.ZipFile(download, "a") as archive:
            archive.writestr(
                f"{name}_1000{number}_5000{number}_hog.py", strategy(f"return {number}")
            )
        assert contest(download, out, "--pseudonyms").returncode == 0
        keys.append(
            {(r["name"], r["shown_as"]) for r in rows_of(out / "staff-only" / "entries.csv")}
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
        ("staff-only/contest.json", '{"format": 2}', "later format"),
        ("staff-only/contest.json", "[", "damaged"),
    ],
)
def test_other_files_are_never_replaced(tmp_path, name, text, message):
    path = tmp_path / "out" / name
    path.parent.mkdir(parents=True)
    path.write_text(text)
    done = contest(make_class(tmp_path / "in", {"Quillon": CLASS["Quillon"]}), tmp_path / "out")
    assert (done.returncode, message in done.output, path.read_text()) == (2, True, text)


@pytest.mark.parametrize(
    "body", ["while score > 20: pass\n    return 5", "sum(range(10**5)); return 5"]
)
def test_too_slow(body, monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "SLOW", (0.3, 0.6))
    monkeypatch.setattr(limits, "WALL_FACTOR", 100)
    official = Official.contained(tmp_path, uncontained=True)
    tabled = entries.enter(official, entries.Job("", "hog.py", strategy(body).encode()))
    assert tabled.reason == entries.TOO_SLOW


def test_a_large_class_has_a_picture_of_every_match(tmp_path):
    names = [f"<b>{n}" for n in range(30)]
    class_ = [
        Entry(Submission(name, name, "folder", ()), name, entries.Tabled(bytes([n % 2]) * 10_000))
        for n, name in enumerate(names)
    ]
    claim(tmp_path)
    hold_contest(tmp_path, class_, {})
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    assert all(f"<bdi>&lt;b&gt;{n}</bdi>" in page for n in range(30))
    png = base64.b64decode(re.search(r'base64,(.*?)"', page)[1])
    pixels = zlib.decompressobj().decompress(png[png.index(b"IDAT") + 4 :])
    draw, rout = 4, 8  # Places in the legend.
    assert (len(pixels), list(pixels[1:31])) == (30 * 31, [draw] * 15 + [rout] * 15)
