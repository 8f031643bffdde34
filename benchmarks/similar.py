"""Time `hogstaff similar` on a generated Hog class with planted copies, and count what it finds.

python benchmarks/similar.py [SIZE] [--copydetect PYTHON]

PYTHON is an interpreter that has copydetect. It is given the same starter, solution and files.
"""

from __future__ import annotations

import argparse
import ast
import csv
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from stored_class import store_class

from hogkit.engine.results import Result
from hogstaff.course import Course
from hogstaff.course.markers import strip_solutions

MOST_SECONDS = 30
MOST_MEGABYTES = 500
COPIES = 9  # Of classmates. One more is of our solution.

# An author takes one choice from each «a¦b», so most answers are written alike by someone.
ANSWERS = """\
«    total, out = 0, False
    for i in range(«num_rolls¦0, num_rolls¦1, num_rolls + 1»):
        roll = dice()
        if roll == 1:
            out = True
        «total += roll¦total = total + roll»
    «return 1 if out else total¦if out:\n        return 1\n    return total»¦\
    rolls = [dice() for i in range(num_rolls)]
    «return 1 if 1 in rolls else sum(rolls)¦\
if min(rolls) == 1:\n        return 1\n    return sum(rolls)»¦\
    «total = 0\n    out = 0¦out = 0\n    total = 0»
    while num_rolls «> 0¦>= 1¦!= 0»:
        roll = dice()
        «total += roll¦total = total + roll»
        if roll == 1:
            «out += 1¦out = 1»
        «num_rolls -= 1¦num_rolls = num_rolls - 1»
    if «out¦out > 0»:
        «return 1¦total = 1»
    return total»
---
    if «num_rolls == 0¦not num_rolls¦num_rolls < 1»:
        «return 1 + max(opponent_score // 10, opponent_score % 10)¦\
return max(opponent_score % 10, opponent_score // 10) + 1¦return int(max(str(opponent_score))) + 1¦\
tens, ones = divmod(opponent_score, 10)\n        return max(tens, ones) + 1»
    return roll_dice(num_rolls, dice)
---
    «if (score + opponent_score) % 7 == 0:\n        return four_sided\n    return six_sided¦\
return six_sided if (score + opponent_score) % 7 else four_sided»
---
«    «who = 0\n    a, b = 0, 0¦a = b = who = 0¦a = 0\n    b = 0\n    who = 0»
    while «a < goal and b < goal¦max(a, b) < goal¦not (a >= goal or b >= goal)»:
«        dice = select_dice(a, b)
        if «who == 0¦not who»:
            a += take_turn(strategy0(a, b), b, dice)
        else:
            b += take_turn(strategy1(b, a), a, dice)¦\
        if «who == 0¦not who»:
            count = strategy0(a, b)
            a = a + take_turn(count, b, select_dice(a, b))
        else:
            count = strategy1(b, a)
            b = b + take_turn(count, a, select_dice(b, a))»
        if «a == 2 * b or b == 2 * a¦a * 2 == b or b * 2 == a¦max(a, b) == 2 * min(a, b)»:
            «a, b = b, a¦spare = a\n            a = b\n            b = spare»
        who = «other(who)¦1 - who»
    return a, b¦\
    scores, who = [0, 0], 0
    while max(scores) < goal:
        mine, theirs = scores[who], scores[«other(who)¦1 - who»]
        count = «(strategy0, strategy1)¦[strategy0, strategy1]»[who](mine, theirs)
        scores[who] += take_turn(count, theirs, select_dice(mine, theirs))
        if «max(scores) == 2 * min(scores)¦2 * min(scores) == max(scores)»:
            «scores.reverse()¦scores = scores[::-1]»
        who = other(who)
    return «tuple(scores)¦scores[0], scores[1]»»
---
    def averaged(*args):
        «return sum(fn(*args) for i in range(num_samples)) / num_samples¦total = 0
        for i in range(num_samples):
            «total += fn(*args)¦total = total + fn(*args)»
        return total / num_samples»
    return averaged
---
    «best, most = 1, 0¦best = 0\n    most = 0¦best = most = 0»
    for count in range(1, 11):
        mean = make_averaged(roll_dice«¦, 1000¦, 10000»)(count, dice)
        print(«count, "dice scores", mean, "on average"¦f"{count} dice scores {mean} on average"»)
        if mean «>¦>=» most:
            «best, most = count, mean¦most = mean\n            best = count»
    return best
---
    if take_turn(0, opponent_score) «>= BACON_MARGIN¦> BACON_MARGIN - 1»:
        return 0
    return BASELINE_NUM_ROLLS
---
    after = «score + take_turn(0, opponent_score)¦take_turn(0, opponent_score) + score»
    if «opponent_score == 2 * after¦after * 2 == opponent_score¦opponent_score / 2 == after»:
        return 0
    if «after == 2 * opponent_score¦opponent_score * 2 == after»:
        return BASELINE_NUM_ROLLS
    return bacon_strategy(score, opponent_score)"""
IDEA = """\
    if «score - opponent_score > «10¦15¦20¦25¦30»¦opponent_score - score > «10¦15¦20¦30¦40»¦\
score «>¦>=» «80¦85¦90¦95»¦(score + take_turn(0, opponent_score) + opponent_score) % 7 == 0¦\
select_dice(score, opponent_score) «is¦==» four_sided¦opponent_score == 2 * (score + 1)¦\
score + take_turn(0, opponent_score) >= «100¦GOAL_SCORE»»:
        return «0¦3¦4¦6¦7¦8¦10»
"""
COPYDETECT = """
import json, sys, copydetect
found = copydetect.CopyDetector([sys.argv[1]], boilerplate_dirs=[sys.argv[2]], silent=True)
found.run()
scores = found.similarity_matrix.max(axis=2)
pairs = [(a, b, float(scores[i, j])) for i, a in enumerate(found.test_files)
         for j, b in enumerate(found.ref_files) if a < b]
json.dump([pairs, found.conf.display_t], open(sys.argv[3], "w"))
"""


def chosen(template: str, choose: random.Random) -> str:
    while "«" in template:
        template = re.sub("«([^«»]*)»", lambda found: choose.choice(found[1].split("¦")), template)
    return template


def honest_file(starter: str, choose: random.Random) -> str:
    final = IDEA * choose.randint(3, 8) + "    return swap_strategy(score, opponent_score)"
    answers = iter([*ANSWERS.split("\n---\n"), final])
    return re.sub(
        r"    raise NotImplementedError.*", lambda _: chosen(next(answers), choose), starter
    )


def disguised(text: str, choose: random.Random, padded: bool) -> str:
    """Rename the variables, shuffle the functions, drop the comments, and perhaps add lines."""
    tree = ast.parse(text)
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    for function in functions:
        names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
        local = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        for name in names:
            name.id += "_2" * (name.id in local - {arg.arg for arg in function.args.args})
        if padded and len(function.body) > 3:
            function.body[-2:-2] = ast.parse(f"unused = {choose.randint(2, 99)}").body
    choose.shuffle(functions)
    tree.body = [node for node in tree.body if node not in functions] + list(functions)
    return ast.unparse(tree) + "\n"


def make_class(size: int, solution: str) -> tuple[dict[str, str], set[frozenset[str]]]:
    """Return the files by their keys, and the pairs that are copies."""
    choose, starter = random.Random(0), strip_solutions(solution)
    files = {f"s{n}": honest_file(starter, choose) for n in range(size - COPIES - 1)}
    originals = {"solution": solution, **{f"s{n}": files[f"s{n}"] for n in range(COPIES)}}
    for number, (key, text) in enumerate(originals.items()):
        files[f"copy-{key}"] = text if number % 3 == 1 else disguised(text, choose, number % 3 == 2)
    return files, {frozenset([key, f"copy-{key}"]) for key in originals}


def record(directory: Path, files: dict[str, str]) -> None:
    (download := directory.with_name("download")).mkdir()
    for key, text in files.items():
        (download / f"{key}.py").write_text(text, encoding="utf-8")
    store_class(directory, download, None, lambda _: Result("hog", "hog.py"))


def timed(name: str, command: Sequence[str | Path]) -> tuple[float, float]:
    """Run COMMAND, and print and return its seconds and its peak megabytes (Linux)."""
    start = time.monotonic()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{name} failed.")
    seconds, megabytes = time.monotonic() - start, usage.ru_maxrss / 1024
    cpu = usage.ru_utime + usage.ru_stime
    print(f"{name}: {seconds:.1f} s ({cpu:.1f} s of CPU), {megabytes:.0f} MB")
    return seconds, megabytes


def report(pairs: Sequence[tuple[str, str, float]], copies: set[frozenset[str]]) -> int:
    """Print and return how many of the COPIES score above every honest pair."""
    honest = max(score for a, b, score in pairs if frozenset([a, b]) not in copies)
    above = sum(score > honest for _, _, score in pairs)
    print(f"  {above} of {len(copies)} copies are above all honest pairs (at most {honest:.2f})")
    return above


def run_copydetect(
    python: str, home: Path, files: dict[str, str], copies: set[frozenset[str]]
) -> None:
    texts = {home / "files" / f"{key}.py": text for key, text in files.items()}
    texts[home / "starter" / "hog.py"] = strip_solutions(files["solution"])
    for path, text in texts.items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
    out = home / "copydetect.json"
    timed("copydetect", [python, "-c", COPYDETECT, home / "files", home / "starter", out])
    found, threshold = json.loads(out.read_bytes())
    pairs = [(Path(a).stem, Path(b).stem, score) for a, b, score in found]
    report(pairs, copies)
    flagged = [score > threshold for a, b, score in pairs if frozenset([a, b]) not in copies]
    print(f"  its default flags {sum(flagged) / len(flagged):.0%} of the honest pairs")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", metavar="SIZE", type=int, nargs="?", default=1000)
    parser.add_argument("--copydetect", metavar="PYTHON")
    args = parser.parse_args()
    solution = Course().solution("hog")
    files, copies = make_class(max(args.size, 2 * COPIES + 1), solution)
    with tempfile.TemporaryDirectory() as scratch:
        marks = Path(scratch, "marks")
        record(marks, files)
        command: list[str | Path] = [sys.executable, "-m", "hogstaff", "similar", marks]
        seconds, megabytes = timed(f"hogstaff similar, {len(files)} files", command)
        with open(marks / "similar.csv", encoding="utf-8-sig", newline="") as file:
            rows = [(row["a"], row["b"], float(row["score"])) for row in csv.DictReader(file)]
        report(rows, copies)
        if args.copydetect:
            run_copydetect(args.copydetect, Path(scratch), {**files, "solution": solution}, copies)
    met = seconds <= MOST_SECONDS and megabytes <= MOST_MEGABYTES
    print(f"At most {MOST_SECONDS} s and {MOST_MEGABYTES} MB: {'met' if met else 'MISSED'}")
    return not met


if __name__ == "__main__":
    sys.exit(main())
