"""A roster adds partners, and never by a guess. In Pig the total shows whose work is whose."""

import pytest
from gradebook_class import Course
from helpers import rows_of


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


@pytest.mark.parametrize(
    "roster",
    [
        "id,name,group\n11,Ada Lovelace,1\n12,Bo Diddley,01\n13,Cy Young,\n14,Di Prince,\n",
        "Class list\n\nTeam;ID\nRed;011\nRED ;12\nnone;13\nnone;14\n",
        "id,section,group,pair\n11,A,Lab,p\n12,A,Lab,p\n13,A,Lab,q\n",
        "id,partner\n11,12\n13,-\n",
        "id,partner_id\n12,11\n11,12\n",
        "id,name,partner\n11,Ada Lovelace,Bo Diddley\n12,Bo Diddley,\n",
        'id,name,Partner\'s name\n12,"Diddley, Bo","Lovelace, Ada"\n',
        "id,email,partner email\n11,a@example.edu,B@example.edu\n12,b@example.edu,\n",
        "id,name,partner id,partner name\n11,Ada Lovelace,12,Bo Diddley\n",
        "id,name,id,name\n11,Ada Lovelace,12,Bo Diddley\n",
        "Student 1,Student 2\n11,12\n13,\n",
        "Partner A,Partner B\n12,11\n",
        "id1,name1,id2,name2\n12,Bo Diddley,11,Ada Lovelace\n",
        'group,members\nx,"11, 12"\ny,13\n',
        "First name,Last name,Student ID,Group\nAda,Lovelace,11,x\nBo,Diddley,12,x\n",
    ],
)
@pytest.mark.parametrize("kind", ["canvas", "gradescope", "folder"])
def test_the_layouts_that_instructors_write(course, roster, kind):
    if kind == "canvas":
        course.canvas({"lovelaceada_11": "30 5", "youngcy_13": "20 5"}, "pig")
    elif kind == "gradescope":
        ada, cy = ("11", "Ada Lovelace"), ("13", "Cy Young")
        course.gradescope(("30 5", ada), ("20 5", cy), game="pig")
    else:
        course.grade({"11/pig.py": "30 5", "13/pig.py": "20 5"}, "pig")
    status = course.gradebook(roster=roster)
    if kind == "folder" and "Partner's" in roster:
        assert course.totals() == {"11": "35", "13": "25"}  # Nothing says that 11 is Ada.
    else:
        assert status == ("14" in roster), course.said  # 14 handed in nothing.
        assert course.totals() == {"11": "35", "12": "35", "13": "25"}


def test_canvas_groups_from_its_own_list_of_groups(course):
    course.canvas({"dicelords_12": "30 5", "team2_777": "20 5"}, "pig")
    roster = "name,canvas_user_id,user_id,login_id,group_name,canvas_group_id\n"
    roster += "Ada Lovelace,11,12,ada,Dice Lords,5\nBo Diddley,12,13,bo,Dice Lords,5\n"
    roster += "Cy Young,13,11,cy,Team 2,6\nDi Prince,14,99,di,Team 3,7\n"
    assert course.gradebook(roster=roster) == 1
    assert course.totals() == {"11": "35", "12": "35", "13": "25"}
    assert "Di Prince (14): In no submission" in course.said


def test_a_partner_may_be_given_by_student_number(course):
    course.canvas({"ada_11": "30 5", "cy_13": "20 5"}, "pig")
    assert course.gradebook(roster="ID,SIS User ID,Partner\n11,501,502\n12,502,\n") == 0
    assert course.totals() == {"11": "35", "12": "35", "13": "25"}


def test_moodle_teams_and_student_numbers_that_equal_participants(course):
    course.moodle({"Team 1_5": "30 5", "Cy Young_6": "20 5"}, "pig")
    roster = "id,name,team\n6,Ada Lovelace,1\n7,Bo Diddley,1\n5,Cy Young,\n"
    assert course.gradebook(roster=roster) == 0, course.said
    assert course.totals("name") == {"Ada Lovelace": "35", "Bo Diddley": "35", "Cy Young": "25"}
    # Ada's student number is Cy's participant number, so a bare 6 is neither.
    assert course.gradebook(scores="id,style\n6,0\n") == 1
    assert course.totals("name") == {"Ada Lovelace": "", "Bo Diddley": "", "Cy Young": ""}
    export = "Identifier,Full name,Grade\nParticipant 5,Bo Diddley,\nParticipant 6,Cy Young,\n"
    export += "Participant 7,Ada Lovelace,\n"
    course.file("scores.csv", "id,style\n6,\n")
    course.gradebook("--column", "Grade", "--out-of", 40, export=export)
    assert not [row for row in rows_of(course.out / "to-check.csv") if "export.csv" in row["where"]]
    assert [row["Grade"] for row in rows_of(course.out / "upload.csv")] == ["35", "25", "35"]


def test_the_roster_is_remembered_and_each_partner_has_their_own_oral_mark(course):
    course.canvas({"team1_11": "17 3"})
    course.gradebook()
    course.gradebook("--update-scores", roster="id,name,group\n11,Ada L,Team 1\n12,Bo D,Team 1\n")
    assert [row["name"] for row in rows_of(course.scores)] == ["Ada L", "Bo D"]
    assert course.gradebook(scores="id,oral\n11,20\n12,10\n") == 0
    assert course.totals() == {"11": "40", "12": "30"}


@pytest.mark.parametrize(
    ("roster", "message"),
    [
        ("id,partner\n11,12\n13,12\n", "more than one group"),
        ("id,group\n11,a\n12,a\n12,b\n13,b\n", "more than one group"),
        ("id,group\n11,a\n12,a\n13,a\n14,a\n", "handed in different files"),
        ("id,partner\n12,Sam Lee\n", "could be Sam Lee (11) or Sam Lee (13)"),
    ],
)
def test_a_partner_who_could_belong_to_two_submissions_gets_neither(course, roster, message):
    course.gradescope(("30 5", ("11", "Sam Lee")), ("20 5", ("13", "Sam Lee")), game="pig")
    assert course.gradebook(roster=roster) == 1
    assert course.totals() == {"11": "35", "13": "25"}
    assert message in course.said


def test_two_rows_with_the_name_of_one_submitter_pair_nobody(course):
    course.moodle({"Sam Lee_5": "30 5", "Cy Young_6": "20 5"}, "pig")
    roster = "name,email,group\nSam Lee,s1@x.edu,a\nAl,al@x.edu,a\nSam Lee,s2@x.edu,b\n"
    assert course.gradebook(roster=roster) == 1
    assert course.totals("name") == {"Sam Lee": "35", "Cy Young": "25"}


def test_a_bare_name_on_two_rows_pairs_nobody(course):
    course.moodle({"Sam Lee_5": "30 5", "Cy Young_6": "20 5"}, "pig")
    assert course.gradebook(roster="name,group\nSam Lee,a\nAl King,a\nSam Lee,\n") == 1
    assert course.totals("name") == {"Sam Lee": "35", "Cy Young": "25"}


def test_the_download_is_believed_over_the_roster(course):
    course.gradescope(("30 5", ("11", "Ada"), ("12", "Bo")), game="pig")
    assert course.gradebook(roster="id,partner\n11,13\n") == 1
    assert course.totals() == {"11": "35", "12": "35"}


def test_partners_whose_files_differ_have_no_total_until_a_person_chooses(course):
    course.canvas({"ada_11": "30 5", "bo_12": "20 5"}, "pig")
    assert course.gradebook(roster="id,partner\n11,12\n") == 1
    assert course.totals() == {"11": "", "12": ""}
    assert "handed in different files" in course.said and "--counts" in course.said


def test_a_submission_column_names_the_owners_of_a_folder(course):
    course.grade({"ada_and_bo/pig.py": "30 5", "cy/pig.py": "20 5"}, "pig")
    assert course.gradebook(roster="id,submission\n11,ada_and_bo\n12,ada_and_bo\n") == 0
    assert course.totals() == {"11": "35", "12": "35", "cy": "25"}


def moodle_roster(*cells):
    names = ("Nora Quill", "Omar Tarn", "Pia Vale", "Ravi Wick")
    return "Name,Groups\n" + "".join(f'{name},"{cell}"\n' for name, cell in zip(names, cells))


@pytest.mark.parametrize(
    "cells",
    [
        ("Lab A, Pair 1", "Lab B, Pair 1", "Lab A, Pair 2", "Lab A, Pair 2"),
        ("Monday, Team 1", "Team 1, Friday", "Monday, Team 2", "Team 2"),
        ("Lab A, Red", "Lab B, Red", "Lab A, Blue", "Lab B, Blue"),
        ("All, Red", "All, Red", "All, Blue", "All, Blue"),
    ],
)
def test_the_pair_is_found_among_all_of_a_students_moodle_groups(course, cells):
    course.moodle({"Nora Quill_701": "30 5", "Pia Vale_703": "20 5"}, "pig")
    assert course.gradebook(roster=moodle_roster(*cells)) == 0, course.said
    assert list(course.totals("name").values()) == ["35", "35", "25", "25"]


def test_groups_that_could_each_be_the_pair_are_not_guessed_between(course):
    course.moodle({"Nora Quill_701": "30 5", "Pia Vale_703": "20 5"}, "pig")
    assert course.gradebook(roster=moodle_roster("A, X", "A, Y", "B, X", "B, Y")) == 2
    assert "row 2: this student is in A and X" in course.said and "headed pair" in course.said


@pytest.mark.parametrize(
    "roster",
    [
        "id,name\n11,Ada Lovelace\n12,Bo Diddley\n",
        'Student,ID,Section,Quiz (7)\nPoints Possible,,,5\n"Lovelace, Ada",11,1,\n'
        '"Diddley, Bo",12,1,\n"Student, Test",99,1,\n',
    ],
)
def test_a_class_list_without_partners_gives_names_and_the_absent(course, roster):
    course.canvas({"lovelaceada_11": "30 5"}, "pig")
    course.gradebook(roster=roster)
    assert "Lovelace" in course.column("name")["11"]
    assert course.column("status") == {"11": "graded", "12": "no submission"}


@pytest.mark.parametrize("word", ["Participant", "Teilnehmer"])
def test_blind_marking_is_matched_by_number(course, word):
    course.moodle({f"{word}_701": "30 5", f"{word}_703": "20 5"}, "pig")
    rows = ("701,Nora Quill,1", "702,Omar Tarn,1", "703,Pia Vale,2")
    roster = "Identifier,Full name,Group\n" + "".join(f"Participant {row}\n" for row in rows)
    assert course.gradebook(roster=roster) == 0, course.said
    assert course.totals("name") == {"Nora Quill": "35", "Omar Tarn": "35", "Pia Vale": "25"}


def test_a_lab_that_all_hand_in_one_answer_is_no_pair(course):
    course.canvas({f"s_{n}": "30 5" for n in range(11, 16)}, "pig")
    roster = course.file("r.csv", "id,group\n" + "".join(f"{n},Lab\n" for n in range(11, 16)))
    course.gradebook("--roster", roster)
    assert list(course.column("partners").values()) == [""] * 5


def test_what_is_no_roster_is_refused(course):
    course.canvas({"ada_11": "30 5"}, "pig")
    assert course.gradebook(roster="id,name,table\n11,Ada,4\n") == 2
    assert "Its headings are: id, name, table" in course.said
    assert course.gradebook(roster="id,partner\n11,1.23457E+11\n") == 2
    assert "row 2: a spreadsheet has rounded an id" in course.said
