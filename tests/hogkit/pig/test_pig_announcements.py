"""Whatever surrounds it, an announcement is read as the result that it gives."""

from hypothesis import given, settings
from hypothesis import strategies as st

from hogkit.pig.announcements import credited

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
