"""Words for winning, losing and the players, in the languages that students are likely to use."""

from __future__ import annotations

# These only help: with none of them, the winner's name still confirms, and the rest is unread.
WIN_WORDS = (
    r"\b(wins?|won|winner|winning|beats?|defeats|victor|champ|triumph|congrat|well done|gagn"
    r"|vainq|victoire|f[ée]licit|bravo|gan[aóoh]|venc|vin[ct]|gew[io]nn|sieg|wint|vann|wygr|menang"
    r"|kazan|побед|выигр)|[赢贏胜勝승🏆]"
)
LOSS_WORDS = (
    r"\b(los[et]|losing|loss|defeat(ed)?\b|beaten|sorry|luck|too bad|perd|pierd|perso\b|d[ée]faite"
    r"|vaincu|verl[io]|przegr|kalah|kaybet|проигр)|[输輸負败敗패]"
)
DENIAL = r"\b(not|no|never|ne|pas|nicht|kein\w*|non|n[ãa]o|niet|nie|не)\b|n.t\b|[不没]"
VERSUS = r"\b(beats?|beaten|defeat\w*|against|over|by|contr[eao]|gegen|bat|vaincu)\b"
TIE_WORDS = (
    r"\b(tie[ds]?|draw[ns]?|drew|even(ly)?|equal(ly)?|level|same|nobody|no.?one|neither|both"
    r"|no winners?|winner\W+none|stalemate|deadlock|dead heat|[ée]galit\w+|nul|personne|empat\w+"
    r"|nadie|unentschieden|gleich\w*|niemand|pareggio|remis|gelijk\w*|ничья)\b|平|引き分け|무승부|🤝"
)
NUMBERS = {
    **dict.fromkeys(["1", "one", "first", "uno", "premier", "eins", "一"], 1),
    **dict.fromkeys(["2", "two", "second", "dos", "deux", "deuxième", "zwei", "二"], 2),
}
PERSON = ("you", "human")
MACHINE = ("computer", "i", "cpu", "bot", "ai", "robot", "machine", "ordinateur", "computadora")
