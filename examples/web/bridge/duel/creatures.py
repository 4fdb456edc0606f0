"""Names and pictures for the tiers' plain creatures, which the rules know only by their ids."""

from duelcreatures import Creature, Rules

_SEATS = (
    {
        "bronze": "Flit bat, Wart toad, Dusk bat, Bog toad, Pip bat",
        "silver": "Sage owl, Rusty boar, Howl wolf, Luna owl, Burr boar, "
        "Tusk boar, Fang wolf, Hoot owl, Grunt boar, Ash wolf",
        "gold": "Crag golem, Ember dragon, Flint golem, Blaze dragon, Tor golem",
    },
    {
        "bronze": "Nip bat, Croak toad, Soot bat, Murk toad, Gloom bat",
        "silver": "Snarl wolf, Wisp owl, Brawn boar, Shade wolf, Quill owl, "
        "Talon owl, Snout boar, Frost wolf, Hush owl, Gore boar",
        "gold": "Slate golem, Pyre dragon, Onyx golem, Char dragon, Cairn golem",
    },
)

CAST = [
    {
        tier: [dict(zip(("name", "kind"), one.split(), strict=True)) for one in text.split(",")]
        for tier, text in seat.items()
    }
    for seat in _SEATS
]
"""By seat and tier. A creature's id picks from its list, going round."""

ANIMALS = {each["kind"] for cast in CAST[0].values() for each in cast}
"""An own card with one of these in its name gets that picture, in colours of its own."""


def name_of(card: Creature, rules: Rules) -> str:
    if card.name:
        return rules.title(card)
    cast = CAST[card.id // rules.army_size][card.tier.name.lower()]
    return cast[card.id % len(cast)]["name"]
