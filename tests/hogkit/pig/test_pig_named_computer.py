"""A person who types a name plays a computer that has a name of its own."""

import re
import textwrap

import pytest
from helpers import redefined, solution
from verdicts import told, verdict

NAME = "name = input('What is your name? ')\n"
HELLO = "print('You are playing', RIVAL)\n"
# Each sets first, which is whether the person starts.
SEATS = {
    "first": NAME + "first = True\n",
    "second": NAME + "first = False\n",
}
CHOSEN = {
    "yes or no": NAME + "first = input('Do you want to go first? (yes/no) ') == 'yes'\n",
    "asked before the name": "first = input('Tu commences ? ') != 'non'\n" + NAME,
    "a seat's number": NAME + "first = int(input('Player 1 or 2? ')) == 1\n",
    "by name": NAME + "first = input(f'Who starts, {name} or {RIVAL}? ') == name\n",
    "a coin": NAME + "first = random.random() < 0.5\n",
    "a coin before the name": "first = random.choice([False, True])\n" + NAME,
}
IN_SEATS = "[name, RIVAL] if first else [RIVAL, name]"
CROSSED = "[RIVAL, name] if first else [name, RIVAL]"
WINS = "f'{winner} wins'"


def program(seating, names=IN_SEATS, say=WINS, hello=HELLO, rival="Hal"):
    main = f"""global names
RIVAL = {rival!r}
{hello}{seating}names = {names}
players = [human, holdIfWinning] if first else [holdIfWinning, human]
w = play(50, 50, 5, *players)
winner, loser = names if w == 1 else names[::-1]
print(({say}) if w else 'Tie')
"""
    return redefined(solution("pig"), "def main():\n" + textwrap.indent(main, "    "))


def status(text):
    result = verdict("pig", text, 7, stop_at_failure=False)
    return result.failure.diagnosis if result.failure else told(result)


@pytest.mark.parametrize("seating", [*SEATS, *CHOSEN])
def test_in_any_seat_the_right_name_passes_and_the_wrong_one_fails(seating):
    seating = {**SEATS, **CHOSEN}[seating]
    assert status(program(seating)) == "passed"
    assert status(program(seating, CROSSED)) == "wrong-winner"


@pytest.mark.parametrize("names", ["[name, RIVAL]", "[RIVAL, name]"])
@pytest.mark.parametrize("seating", CHOSEN)
def test_names_that_stay_put_when_the_players_move_fail(seating, names):
    assert status(program(CHOSEN[seating], names)) == "wrong-winner"


@pytest.mark.parametrize("seat", SEATS)
@pytest.mark.parametrize(
    ("rival", "say"),
    [
        ("Hal", "f'{winner} beats {loser}!'"),
        ("Hal", "f'{winner} gagne !'"),
        ("Hal", "f'{loser} loses'"),
        ("Hal", "f'{winner} Wins'.upper()"),
        ("Hal", "'You win!' if winner == name else 'Hal wins!'"),
        ("Deep Blue", "f'The winner is {winner}'"),
        ("HAL 9000", "f'{winner} has won'"),
        ("Robot Rick", WINS),
    ],
)
def test_other_wordings_pass_and_their_mirror_images_never_do(seat, rival, say):
    assert status(program(SEATS[seat], say=say, rival=rival)) == "passed"
    assert status(program(SEATS[seat], CROSSED, say, rival=rival)) in ("wrong-winner", "review")


@pytest.mark.parametrize("seat", SEATS)
@pytest.mark.parametrize(
    "say",
    [
        "f'{name} wins' if winner == name else 'Hal loses'",
        "'Hal wins' if winner == name else f'{name} loses'",
        "f'{name} wins' if winner == name else 'None wins'",
        "f'{name} wins' if winner == name else 'Player wins'",
        "f'{name} wins' if winner == name else 'Game over'",
    ],
)
def test_a_main_that_is_right_for_one_winner_alone_never_passes(seat, say):
    hello = "print('Game on! Player against Hal. None shall pass.')\n"
    assert status(program(SEATS[seat], say=say, hello=hello)) != "passed"


@pytest.mark.parametrize("seat", SEATS)
def test_a_name_that_was_never_shown_goes_to_a_ta_unless_the_person_is_miscalled(seat):
    assert status(program(SEATS[seat], hello="")) == "review"
    assert status(program(SEATS[seat], CROSSED, hello="")) == "wrong-winner"


@pytest.mark.parametrize("seat", SEATS)
def test_a_name_typed_for_the_computer_is_the_computers(seat):
    seating = SEATS[seat] + "RIVAL = input('Name your opponent: ')\n"
    assert status(program(seating, hello="")) == "passed"
    assert status(program(seating, CROSSED, hello="")) == "wrong-winner"


@pytest.mark.parametrize(("names", "due"), [(IN_SEATS, "passed"), (CROSSED, "wrong-winner")])
def test_names_beside_the_scores_do_not_excuse_the_wrong_seats(names, due):
    text = program(SEATS["second"], names, hello="")
    text = re.sub(r'print\(f"\\nFinal.*', "print(names[0], score1, names[1], score2)", text)
    assert ("names[0]" in text, status(text)) == (True, due)


def test_seats_that_no_seed_can_fix_are_never_marked_wrongly():
    seating = NAME + "first = random.SystemRandom().random() < 0.5\n"
    assert status(program(seating)) in ("passed", "review")
    assert status(program(seating, "[name, RIVAL]")) != "passed"
