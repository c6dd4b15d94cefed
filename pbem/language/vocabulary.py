"""Words that are not in the grammar, but that tell what a line was meant to be."""

OTHER_VERBS = {
    "airlift": "fly",
    "attack": "assault",
    "bomb": "strike",
    "bombard": "support",
    "deploy": "place",
    "destroy": "blow",
    "drive": "march",
    "enter": "march",
    "entrench": "dig",
    "go": "march",
    "helicopter": "heli",
    "join": "merge",
    "lift": "remove",
    "plot": "plan",
    "put": "place",
    "reaction": "react",
    "reinforce": "react",
    "reserve": "redeploy",
    "send": "march",
    "withdraw": "retreat",
}
"""What players may say for an order word."""

OTHER_WORDS = {
    "->": "to",
    "=<": "<=",
    "=>": ">=",
    "around": "near",
    "minefield": "mines",
    "no": "none",
    "nothing": "none",
    "tanks": "armor",
    "through": "via",
    "using": "with",
    "when": "if",
    "without": "except",
}
"""What players may say for a word further along the line."""

IDLE = frozenset(
    {
        *(";", "?", "a", "also", "below", "brigade", "can", "division", "first", "hex", "hexes"),
        *("i", "i'll", "just", "me", "mission", "my", "now", "ok", "only", "order", "orders"),
        *("phase", "please", "regiment", "so", "thanks", "the", "then", "these", "this", "turn"),
        *("unit", "units", "will", "you"),
    }
)
"""Words that add nothing to an order."""

SMALL = frozenset({"and", "as", "at", "for", "from", "if", "into", "of", "on", "to", "with"})
"""Words of the grammar that are just as common in prose."""

EVERYDAY = frozenset(
    {
        *("air", "by", "cover", "engineer", "engineering", "fly", "gas", "high", "jam", "lay"),
        *("lose", "low", "max", "strike", "sweep"),
        *("always", "arrival", "pad", "sit", "until"),
    }
)
"""Words of the grammar that suggest an order only in a line that names a unit or a hex."""

SELDOM_PROSE = frozenset(
    {"activate", "assault", "blow", "defend", "divert", "hasty", "raze", "react", "redeploy"}
    | {"decontaminate", "heli", "interdict", "retreat"}
)
"""Order words that hardly ever start a greeting or a signature."""
