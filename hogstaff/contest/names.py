"""What each entry is called in public."""

from __future__ import annotations

import itertools
import random
import re
from collections import Counter
from collections.abc import Collection, Sequence

from hogstaff.record import Pair

_MANNERS = """Bold Brisk Calm Canny Cheery Daring Deft Eager Fleet Gallant Gentle Hardy Jaunty Jolly
Keen Lively Lucky Mellow Mighty Nimble Patient Plucky Quiet Rapid Shrewd Snug Spry Steady Sturdy
Tidy Wily Zesty"""
_ANIMALS = """Alpaca Badger Beaver Bison Condor Coyote Dingo Dolphin Ferret Gecko Gibbon Ibex Iguana
Koala Lemur Llama Lynx Marmot Meerkat Narwhal Ocelot Otter Panda Pelican Penguin Puffin Quokka
Tapir Toucan Walrus Wombat Zebra"""


def real_names(pairs: Sequence[Pair]) -> list[str]:
    """Return each one's own name, with its key where that alone tells namesakes apart."""
    uses = Counter(pair.name for pair in pairs)
    return [
        one.name if uses[one.name] == 1 else unused(f"{one.name} ({one.key})", uses)
        for one in pairs
    ]


def pseudonyms(pairs: Sequence[Pair], secret: str) -> list[str]:
    """Return a made-up name for each. With the same SECRET, a pair keeps its own."""
    people = [person.name for pair in pairs for person in pair.students]
    real = {*people, *(pair.name for pair in pairs)}
    words = {word for name in real for word in re.findall(r"[^\W\d_]+", name.casefold())}
    taken: dict[str, None] = {}
    for pair in pairs:
        chance = random.Random(f"{secret} {pair.first_key}")
        for attempt in itertools.count():
            pools = (_MANNERS, _ANIMALS) if attempt < 100 else ()
            parts = [chance.choice(pool.split()) for pool in pools]
            name = " ".join([*parts, str(chance.randrange(10, 100 if parts else 10**9))])
            # A student may really be called Hardy.
            if name not in taken and words.isdisjoint(map(str.casefold, parts)):
                taken[name] = None
                break
    return list(taken)


def unused(name: str, taken: Collection[str], mark: str = "+") -> str:
    """Return NAME, with MARK added as often as it takes to differ from those TAKEN."""
    while name in taken:
        name += mark
    return name
