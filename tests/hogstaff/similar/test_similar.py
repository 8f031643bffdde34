"""`hogstaff similar`: copies come out on top, and what everyone writes alike does not."""

import ast
import random
import re
import shutil

import pytest
from bs4 import BeautifulSoup
from helpers import HOST_FLAGS, classic, edited, rows_of, run
from style_samples import sample, solution, starter, typed_into

from hogstaff.cli import main
from hogstaff.course import Course
from hogstaff.course.rules import compile_rules
from hogstaff.similar import shared_passages
from hogstaff.similar.page import similar_page
from hogstaff.similar.ranking import Comparison, Work

LOOPS, TERSE, MESSY = (
    typed_into(starter("hog"), sample(name))
    for name in ("hog_tidy_loops", "hog_tidy_terse", "hog_messy")
)
HONEST = {
    "hog": {"loops": LOOPS, "terse": TERSE, "messy": MESSY, "plain": classic("hog")},
    "pig": {"tidy": sample("pig_tidy"), "messy": sample("pig_messy"), "plain": classic("pig")},
}


def disguised(text, game, seed=0):
    """Return TEXT with other names, layout and order, and no comments or annotations."""
    tree, fixed = ast.parse(text), set(vars(__import__(game))) - helpers_of(game)
    nodes = list(ast.walk(tree))
    chosen = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    chosen |= {n.name for n in nodes if isinstance(n, ast.FunctionDef)}
    for node in nodes:
        for field in ("id", "name", "arg"):
            if getattr(node, field, None) in chosen - fixed:
                setattr(node, field, f"my_{getattr(node, field)[::-1]}")
        for field in ("returns", "annotation") if not isinstance(node, ast.AnnAssign) else ():
            setattr(node, field, None)
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    random.Random(seed).shuffle(functions)
    tree.body = [node for node in tree.body if node not in functions] + functions
    return ast.unparse(tree).replace("    ", "\t") + "\n"


def helpers_of(game):
    names = [{getattr(n, "name", "") for n in ast.parse(f(game)).body} for f in (solution, starter)]
    return names[0] - names[1]


def write(folder, files, game):
    for key, text in files.items():
        (folder / key).mkdir(parents=True)
        (folder / key / f"{game}.py").write_text(text, encoding="utf-8")
    return folder


def others(texts, game="hog", course=None):
    found = shared_passages(texts, course or Course(), game)
    return {
        key: {passage.other for passage in passages} for key, passages in found.items() if passages
    }


@pytest.mark.parametrize("game", HONEST)
@pytest.mark.parametrize("seed", range(3))
def test_a_disguise_hides_nothing_and_honest_work_is_left_alone(game, seed):
    key = list(HONEST[game])[seed]
    copies = {
        "copy": disguised(HONEST[game][key], game, seed),
        "ours": disguised(solution(game), game),
    }
    expected = {key: {"copy"}, "copy": {key}, "ours": {"solution"}}
    assert others({**HONEST[game], **copies}, game) == expected
    assert others({key: HONEST[game][key], **copies}, game) == expected


def test_the_starter_and_short_answers_are_not_shared_passages():
    texts = {"a": starter("hog"), "b": starter("hog"), "c": sample("hog_classic_starter"), "d": ""}
    texts |= dict.fromkeys("ef", starter("hog", [1, 2, 3, 7]))
    assert others(texts) == others({}) == {}


def test_our_solution_is_the_one_for_the_course():
    choice = {"bacon": "digit-gap 3", "wild": "ones-total 14", "swap": "gap 15"}
    course = Course(rules=compile_rules(choice, (0.6, 0.61, 0.62)))
    texts = {"ours": course.solution("hog")}
    weights = [
        sum(passage.weight for passage in shared_passages(texts, term, "hog")["ours"])
        for term in (course, Course())
    ]
    assert weights[0] > weights[1] > 0


def test_one_copied_function_is_found_with_its_lines_even_beside_a_syntax_error():
    strategy = LOOPS[LOOPS.index("def final_strategy") : LOOPS.index("# Experiments")]
    text = edited(TERSE, ("if not num_rolls:", "if not num_rolls")) + "\n" + strategy
    found = shared_passages({**HONEST["hog"], "terse": text}, Course(), "hog")
    (passage,) = found["terse"]
    lines = text.split("\n")
    assert passage.other == "loops" and not found["messy"]
    assert "new_score = score +" in lines[passage.first - 1]
    assert lines[passage.last - 1].strip() == "return 5"


def test_identical_files_stand_out_in_a_class_that_writes_alike():
    texts = {
        f"s{n}": LOOPS.replace("> 30", f"> {n + 31}").replace("return 10", f"return {n + 11}")
        for n in range(30)
    }
    texts["twin"] = texts["s7"]
    found = others(texts)
    assert "s7" in found["twin"] and "twin" in found["s7"]
    works = [Work.of(key, key, text) for key, text in texts.items()]
    first, second = Comparison(works, Course(), "hog").ranking(2)
    assert (first.a.key, first.b.key, first.score) == ("s7", "twin", 1) and second.score < 1


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    home = tmp_path_factory.mktemp("similar")
    tidy = sample("pig_tidy") + "# </code><script>alert(1)</script>\n"
    tidy = edited(tidy, ("    numRolls = 0\n", "    numRolls = 0  # <script>\n"))
    files = {**HONEST["pig"], "tidy": tidy, "twin": tidy, "ours": disguised(solution("pig"), "pig")}
    files |= {"short1": starter("pig", [1, 3, 4]), "short2": starter("pig", [1, 3, 4]), "none": ""}
    download = write(home / "in", files, "pig")
    done = run("-m", "hogstaff", "grade", "pig", download, "--out", home / "marks", *HOST_FLAGS)
    assert done.returncode in (0, 1), done.stderr
    return home / "marks"


@pytest.fixture
def marks(marked, tmp_path):
    return shutil.copytree(marked, tmp_path / "marks")


def ranked(marks):
    return [{row["a"], row["b"]} for row in rows_of(marks / "similar.csv")]


def test_the_command_ranks_copies_first_and_changes_nothing_else(marks):
    before = {path: path.read_bytes() for path in [marks / "grades.csv", *marks.rglob("*.html")]}
    done = run("-m", "hogstaff", "similar", marks)
    assert (done.returncode, done.stderr) == (0, "")
    rows = rows_of(marks / "similar.csv")
    scores = [float(row["score"]) for row in rows]
    assert list(rows[0]) == ["a", "b", "score"] and scores == sorted(scores, reverse=True)
    assert sorted(map(sorted, ranked(marks)[:2])) == [["ours", "solution"], ["tidy", "twin"]]
    assert scores[1] > 0.95 and scores[2] < 0.4 and len(rows) == 8 * 7 / 2
    page = (marks / "similar.html").read_text(encoding="utf-8")
    assert "line marked" in page and "&lt;script&gt;" in page and "<script" not in page
    assert "could be read: none." in done.stdout
    changed = [path.name for path, content in before.items() if path.read_bytes() != content]
    assert changed == ["class.html"]  # Which now links to it.


def test_an_edited_table_is_kept(marks):
    assert main(["similar", str(marks)]) == 0
    (marks / "similar.csv").write_text("a,b,score,seen\n")
    assert main(["similar", str(marks)]) == 0
    assert (marks / "similar.edited-1.csv").read_text() == "a,b,score,seen\n"


def test_earlier_terms_are_compared_with_the_class_and_not_with_each_other(marks, tmp_path):
    old = disguised(sample("pig_messy"), "pig")
    term = write(tmp_path / "2019", {"ann": old, "bo": old, "cy": "x = 1\n"}, "pig")
    assert main(["similar", str(marks), "--with", str(term)]) == 0
    assert {"messy", f"{term}/ann"} in ranked(marks)[:4]
    assert {f"{term}/bo", f"{term}/ann"} not in ranked(marks)
    first = ranked(marks)
    assert main(["similar", str(marks)]) == 0 and ranked(marks) == first
    shutil.rmtree(term)  # What stood out is kept, for the orals too.
    assert main(["similar", str(marks)]) == 0
    assert all({"messy", f"{term}/{name}"} in ranked(marks)[:4] for name in ("ann", "bo"))


def test_an_earlier_marks_folder_serves_too(marks, marked):
    assert main(["similar", str(marks), "--with", str(marked)]) == 0
    assert {"plain", f"{marked}/plain"} in ranked(marks)[:12]


@pytest.mark.parametrize(("source", "said"), [("missing", "missing"), ("marks", "own folder")])
def test_a_bad_source_is_named_and_nothing_is_written(marks, capsys, source, said):
    assert main(["similar", str(marks), "--with", str(marks.parent / source)]) == 2
    assert said in capsys.readouterr().err and not (marks / "similar.csv").exists()


@pytest.mark.parametrize("ending", ["", "LAST = 1\n"], ids=["same", "differing"])
def test_partners_who_both_submit_are_not_compared(tmp_path, ending):
    text = sample("pig_tidy")
    download = write(tmp_path / "in", {"ada": text, "bo": text + ending, "cy": text}, "pig")
    roster, marks = tmp_path / "roster.csv", tmp_path / "marks"
    roster.write_text("id,name,group\nada,Ada Quill,1\nbo,Bo Renn,1\ncy,Cy Sample,2\n")
    run("-m", "hogstaff", "grade", "pig", download, "--out", marks, "--roster", roster, *HOST_FLAGS)
    assert main(["similar", str(marks)]) == 0
    assert {"ada", "bo"} not in ranked(marks)
    assert all("cy" in pair for pair in ranked(marks)[: 1 + bool(ending)])


def test_only_a_line_that_is_wholly_shared_is_shaded():
    own = "        # My own words.\n        print('rolled', outcome)\n"
    lines = ("        total += outcome\n", "    return total\n")
    plain = classic("hog")
    other = edited(plain, (lines[0], own + lines[0]), (lines[1], "    return abs(total) * 1\n"))
    comparison = Comparison([Work("a", "A", plain), Work("b", "B", other)], Course(), "hog")
    page = BeautifulSoup(similar_page(comparison, comparison.ranking(1), []), "html.parser")
    shaded = [line.code.text.strip() for line in page.select(".line.marked")]
    assert shaded.count("total = 0") == 2
    assert not [line for line in shaded if re.search(r"^$|My own|rolled|abs\(", line)]
