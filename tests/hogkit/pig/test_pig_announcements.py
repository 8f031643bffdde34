"""Whatever surrounds it, an announcement is read as the result that it gives."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hogkit.pig.problems.main.announcements import (
    CONFIRMED,
    UNREAD,
    credited,
    judge_tie,
    judge_wins,
)

PLAIN = [
    "Player {won} wins!",
    "*** PLAYER {won} HAS WON ***",
    "The winner is...\nPlayer {won}",
    "Player {won} beat Player {lost}.",
    "Player {lost} loses, Player {won} wins.",
    "Loser: Player {lost} Winner: Player {won}",
    "Player 1 vs Player 2 - winner: {won}",
    "Congratulations, Player {won}!",
    "Player {won} wins! Sorry Player {lost}, you lose.",
    "Congratulations Player {won}, you win!",
    "P{won} is the winner",
]
CHATTER = [
    "Thanks for playing!",
    "Type 1 to play again: ",
    "Will Player {lost} win next time? ",
    "Player {lost} did not win.",
    "Player {lost} almost won",
    "Player {lost} wins: 0",
    "Won: Player {won} Lost: Player {lost}",
    "It is not a tie.",
    "Neither Player 1 nor Player 2 won.",
    "Player 1 and Player 2 win",
    "None of you won",
    "Ties: 0",
    "Final: Player 1 25, Player 2 57",
    "=" * 30,
]
chatter = st.lists(st.sampled_from(CHATTER), max_size=3)
seats = st.sampled_from([1, 2])


def said(lines, won):
    return "\n".join(lines).format(won=won, lost=3 - won)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.sampled_from(PLAIN), chatter, seats, seats)
def test_a_plain_announcement_credits_its_winner_alone(line, after, won, person):
    assert credited(said([line, *after], won), [person]) == {won}


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(chatter, seats, seats)
def test_chatter_credits_nobody(lines, won, person):
    assert credited(said(lines, won), [person]) == set()


ANY_LANGUAGE = [
    "player number {won} wins!",
    "le joueur {won} gagne !",
    "le joueur {lost} a perdu",
    "spieler {won} hat gewonnen",
    "玩家{won}获胜",
    "pelaaja {won} voitti",
    "pelaaja {won} voitti pelaajan {lost}",
    "j1 contre j2. vainqueur : j{won}",
    "p{won} takes it in 2 rounds",
]
asides = st.lists(st.sampled_from(["merci !", "1: encore, 2: fin", "=" * 9]), max_size=2)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.sampled_from(ANY_LANGUAGE), asides, st.sampled_from([[], [1], [2], [1, 2]]))
def test_a_right_pair_is_confirmed_and_its_mirror_image_never_is(line, after, people):
    wins = [said([line, *after], won) for won in (1, 2)]
    assert judge_wins(wins, people)[0] == CONFIRMED
    assert judge_wins(wins[::-1], people)[0] in ("wrong-winner", UNREAD)


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        ("l'ordinateur gagne", "vous avez gagné", CONFIRMED),
        ("better luck next time", "congratulations", CONFIRMED),
        ("i win!", "you win!", CONFIRMED),
        ("joueur 0 gagne", "joueur 1 gagne", "wrong-winner"),
        ("le joueur 1 gagne\négalité", "le joueur 2 gagne", "two-announcements"),
        ("second player wins", "first player wins", "wrong-winner"),
        ("result: 110 to 0", "result: 0 to 110", "same-announcement"),
        ("alice wins", "bob wins", UNREAD),
        ("player 1 wins", "invalid result", UNREAD),
    ],
)
def test_wins_against_a_person_in_the_second_seat(first, second, verdict):
    assert judge_wins([first, second], [2])[0] == verdict


@pytest.mark.parametrize(
    ("win", "tie", "verdict"),
    [
        ("pelaaja {} voitti", "tasapeli", CONFIRMED),
        ("gana el jugador {}", "gana el jugador 0", "tie-not-announced"),
        ("player {} wins", "none wins", "tie-not-announced"),
        ("player {} wins", "player tie wins", "tie-not-announced"),
        ("player {} wins", "error!", UNREAD),
    ],
)
def test_ties(win, tie, verdict):
    assert judge_tie(tie, [win.format(1), win.format(2)], []) == verdict
