"""A graded class on which to run `hogstaff oral`, and ways to read what it wrote."""

import csv
import json
import re
from html import unescape

from helpers import rows_of

from hogstaff.course import Course
from hogstaff.grade.saved import unsealed, write_sealed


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


def type_in(course, id_, **cells):
    rows = [{**row, **cells} if row["id"] in id_ else row for row in rows_of(course.scores)]
    with open(course.scores, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([list(rows[0]), *(row.values() for row in rows)])


def text_of(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", "", html)).split())


def set_course(course, **settings):
    """Have the marks folder remember a course with these SETTINGS."""
    path = course.out / "record" / "class.json"
    index = unsealed(json.loads(path.read_bytes()))
    write_sealed(path, {**index, "course": Course(**settings).to_data()})
