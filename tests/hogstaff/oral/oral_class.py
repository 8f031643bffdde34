"""A graded class on which to run `hogstaff oral`, and ways to read what it wrote."""

import json
import re
from html import unescape

from helpers import rows_of

from hogkit.engine.results import Result


def pairs(course, number):
    return hand_in(course, {n: n for n in range(1, number + 1)})


def hand_in(course, submissions):
    """SUBMISSIONS maps each one's number on Gradescope to N, for the pair Ann N and Ben N."""
    files, listing = {}, {}
    for number, n in submissions.items():
        ann = {":name": f"Ann {n}", ":sid": f"{n}1", ":email": f"ann{n}@example.edu"}
        listing[f"submission_{number}"] = {
            ":submitters": [ann, {":name": f"Ben {n}", ":sid": f"{n}2"}]
        }
        files[f"submission_{number}/hog.py"] = "17 3"
    return course.grade({**files, "submission_metadata.yml": json.dumps(listing)})


def pages(course):
    folder = course.out / "oral"
    return {p.relative_to(folder).as_posix(): p.read_text("utf-8") for p in folder.rglob("*.html")}


def tas(course):
    return {row["submission"]: row["ta"] for row in rows_of(course.scores)}


def text_of(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", "", html)).split())


def set_course(course, text):
    course.follow(text)
    assert course.run("grade", "hog", "--out", course.out, "--course", course.settings) == 0


def hand_in_code(course, *texts, names=()):
    """Each of TEXTS is a pair's real code, in which the grader finds nothing to say."""
    course.results = dict.fromkeys(texts, Result("hog", "hog.py"))
    people = (names or [(f"{n}1", f"Ann {n}")] for n in range(len(texts)))
    course.gradescope(*((text, *pair) for text, pair in zip(texts, people)))
