"""What the handouts say is true: their points, examples, links and commands."""

import doctest
import html
import importlib
import io
import re
import shlex
import zipfile
from datetime import datetime, timezone
from decimal import Decimal
from html.parser import HTMLParser
from itertools import chain

import pytest
from helpers import FIRST_FRAME, flat, run, solution
from hypothesis import example, given, settings
from hypothesis import strategies as st

from hogkit.engine.assignment import load_assignment
from hogkit.hog.odds import Odds, always
from hogkit.hog.rules import CLASSIC
from hogkit.records import replace
from hogkit.style.rubric import style_of
from hogstaff.course import Course
from hogstaff.course.rubric import BANDS
from hogstaff.release import handout
from hogstaff.release.contents import starter_files
from hogstaff.release.handout.pig_rules import ROLLS
from hogstaff.release.starter import Release

PAGES = {game: handout.render(game, Course()) for game in ("hog", "pig")}
both_games = pytest.mark.parametrize("game", PAGES)


def words(markup):
    return html.unescape(re.sub(r"<[^>]+>", "", markup))


def found(pattern, markup):
    return [words(part) for part in re.findall(pattern, markup, re.S)]


def table(kind, markup):
    cells = found("<td>(.*?)</td>", re.search(f'(?s)"scored {kind}">.*?</table>', markup)[0])
    return list(zip(cells[::2], cells[1::2]))


class Tags(HTMLParser):
    """A page's tags and text, read as a browser would."""

    def __init__(self, page):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data

    def values(self, *names):
        return [attrs[name] for _, attrs in self.tags for name in names if name in attrs]


@pytest.mark.parametrize(
    ("game", "points"), [("hog", "2 1 1 3 2 2 1 2 3 3 20 40"), ("pig", "4 4 4 6 6 6 4 6 40")]
)
def test_the_marks_add_up(game, points):
    page = PAGES[game]
    assert [cell for _, cell in table("marks", page)] == points.split()
    cards = re.findall(r"(?s)<article.*?</article>", page)
    assert len(cards) == len(load_assignment(game).problems)
    for card, problem in zip(cards, load_assignment(game).problems):
        assert f">{problem.points:g} point" in card and f"-q {problem.number}<" in card
        assert sum(float(cell) for _, cell in table("checks", card)) == problem.points
    assert table("rubric", page) == [
        (f"{c.title}. {c.description}", f"{c.points:g}") for c in style_of(game).rubric
    ]


def test_the_points_follow_the_graders_table(monkeypatch):
    first, *rest = load_assignment("pig").problems
    edited = replace(first, checks=[(5.5, first.checks[0][1])])
    monkeypatch.setattr(load_assignment("pig"), "_usual", [edited, *rest])
    page = handout.render("pig", Course())
    assert ">5.5 points<" in page and table("marks", page)[-1] == ("Total", "41.5")


def test_the_oral_bands_cover_every_mark_once():
    assert sorted(chain(*(range(b.low, b.high + 1) for b in BANDS))) == list(range(21))
    assert table("bands", PAGES["hog"]) == [(band.can, band.marks) for band in BANDS]


@both_games
def test_a_page_needs_nothing_outside_itself(game):
    page = Tags(PAGES[game])
    ids = page.values("id")
    assert len(ids) == len(set(ids))
    assert set(page.values("href", "src")) <= {"data:,", *(f"#{key}" for key in ids)}
    assert not re.search(r"https?:|url\(|@import|<problem|<!-- include", PAGES[game])


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.text(st.sampled_from("<>&\"'$ {}\\/aé猪"), min_size=1))
@example('"><script>alert(1)</script> $body ${game} <!-- include page.js -->')
def test_a_courses_text_stays_text(text):
    url = "https://example.edu/" + text
    page = Tags(handout.render("hog", Course(f"A{text}", f"B{text}", url)))
    plain = Tags(handout.render("hog", Course("A", "B", "https://example.edu/")))
    assert [tag for tag, _ in page.tags] == [tag for tag, _ in plain.tags]
    assert f"A{text}" in page.text and f"B{text}" in page.text
    assert [link for link in page.values("href") if link.startswith("http")] == [url]


@both_games
def test_every_example_gives_what_it_shows(game):
    sessions = found(r'<pre class="python">(.*?)</pre>', PAGES[game])
    names = dict(vars(importlib.import_module(game)))
    test = doctest.DocTestParser().get_doctest("\n\n".join(sessions), names, game, None, 0)
    failed, tried = doctest.DocTestRunner(verbose=False).run(test)
    assert (failed, tried) == (0, PAGES[game].count("&gt;&gt;&gt; </span>")) and tried > 10


def test_the_quoted_win_rates_are_right():
    import hog

    for strategy in (hog.swap_strategy, hog.final_strategy):
        choices = [[strategy(mine, theirs) for theirs in range(100)] for mine in range(100)]
        assert f"wins about {Odds(choices, always(5), CLASSIC).mean:.3f} of" in flat(PAGES["hog"])


def test_the_sample_game_is_what_pig_prints():
    [shown] = re.findall(r'(?s)<pre class="game">(.*?)</pre>', PAGES["pig"])
    typed = "".join(key.replace("Enter", "") + "\n" for key in found("<kbd>(.*?)</kbd>", shown))
    script = f"import pig; pig.rollDice = iter({[*chain(*ROLLS)]}).__next__; pig.main()"
    printed = run("-c", script, stdin=typed).output
    assert words(re.sub("<kbd>.*?</kbd>\n", "", shown)) == printed.strip()
    assert "Player 1 has 9, Player 2 has 73" in printed


@both_games
def test_every_command_works_in_the_unzipped_starter(game, tmp_path):
    archive = Release(game, starter_files(game, Course()), tmp_path).archive
    zipfile.ZipFile(io.BytesIO(archive)).extractall(tmp_path)
    folder = tmp_path / game
    listed = re.search(r'(?s)<h2 id="files">.*?</dl>', PAGES[game])[0]
    assert {name.rstrip("/") for name in found("<dt>(.*?)</dt>", listed)} == {
        path.name for path in folder.iterdir()
    }
    (folder / f"{game}.py").write_text(solution(game), encoding="utf-8")
    commands = set(found(r'<code class="command">(.*?)</code>', PAGES[game]))
    assert len(commands) > 25
    for command in sorted(commands):
        python, *args = shlex.split(command)
        assert python == "python3"
        if "hog_gui.py" in args:
            done = run(*args, cwd=folder, env=FIRST_FRAME)
            assert "A frame was drawn." in done.stdout, done.output
        else:
            # Prompts stop at the end of input.
            done = run("-S", *args, cwd=folder)
        assert (done.returncode, done.stderr) == (0, ""), f"{command}\n{done.output}"


@both_games
def test_the_contents_list_the_problems(game):
    entries = found(r'<li class="within">(.*?)</li>', PAGES[game])
    assert entries == [f"{p.number}. {p.name}" for p in load_assignment(game).problems]


def test_a_courses_points_and_optional_parts():
    points = {"play": 5, "final_strategy": 0, "composition": 0, "oral": 0}
    page = handout.render("hog", Course(points=points))
    assert [cell for _, cell in table("marks", page)] == [
        "2",
        "1",
        "1",
        "5",
        "2",
        "2",
        "1",
        "2",
        "16",
    ]
    assert "Optional" in re.search(r'(?s)<article id="problem-9".*?</header>', page)[0]
    assert not re.search(r'scored (thresholds|rubric|bands)|id="oral"|#oral', page)
    assert table("bands", handout.render("hog", Course(points={"oral": 10})))[1][1] == "7–8.5"


def test_a_courses_notes_are_a_section_and_their_html_stays_text():
    notes = "# Office *hours*\n\nPay $game **nothing**. <script>x()</script>"
    notes += "\n\n## When\n[a](javascript:x)"
    page = handout.render("pig", Course(handout_notes=notes))
    assert '<li><a href="#notes">Office hours</a></li>' in page and "<h3>When</h3>" in page
    assert "Pay $game <strong>nothing</strong>. &lt;script&gt;" in page
    assert not any(link.startswith("javascript") for link in Tags(page).values("href"))


def test_the_late_policy_and_the_marking_python_are_stated():
    due = datetime(2030, 10, 4, 23, 59, tzinfo=timezone.utc)
    course = Course(due=due, grace_minutes=15, late_penalty=Decimal("0.1"), python="3.12")
    text = flat(Tags(handout.render("pig", course)).text)
    for fact in ("Friday 4 October 2030, 23:59", "loses 10%", "15 minutes", "with Python 3.12"):
        assert fact in text
    assert "late work" not in PAGES["pig"]
