"""The creatures' names and pictures. The rules know a creature only by its id."""

_CAST = """
    Flit bat  Wart toad  Dusk bat  Bog toad  Pip bat
    Tusk boar  Fang wolf  Hoot owl  Grunt boar  Ash wolf
    Sage owl  Rusty boar  Howl wolf  Luna owl  Burr boar
    Crag golem  Ember dragon  Flint golem  Blaze dragon  Tor golem

    Nip bat  Croak toad  Soot bat  Murk toad  Gloom bat
    Talon owl  Snout boar  Frost wolf  Hush owl  Gore boar
    Snarl wolf  Wisp owl  Brawn boar  Shade wolf  Quill owl
    Slate golem  Pyre dragon  Onyx golem  Char dragon  Cairn golem
"""
_WORDS = _CAST.split()

CREATURES = [
    {"name": name, "kind": kind} for name, kind in zip(_WORDS[::2], _WORDS[1::2], strict=True)
]
"""In id order, for both armies of the published game."""


def name_of(card_id: int) -> str:
    return CREATURES[card_id % len(CREATURES)]["name"]
