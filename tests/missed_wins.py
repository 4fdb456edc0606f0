"""Games in which seat 0 could have won at once, and lost."""

import debtcycle
import duelcreatures
from cardrules import Table
from debtcycle import Card
from duelcreatures import Hero, Tier


def missed_win(game):
    """The finished table, the move that was made, and the one that would have won."""
    if game is debtcycle:
        # With no other card in the deck, seat 0 can tell what its rival holds.
        deck = game.Rules().deck
        for card in Card:
            deck = deck.replace(card, 20 * (card is Card.DISCARD))
        start = game.position(
            game.Rules(players=2, deck=deck), debts=[1, 1], hands=[[Card.DISCARD]] * 2
        )
        played, winning, reply = game.Pass(), game.Play(Card.DISCARD), game.Play(Card.DISCARD)
    else:
        rolls = duelcreatures.Rules().hero
        start = duelcreatures.position(
            heroes=[Hero(rolls.attack[0], rolls.defence[0], health=1)] * 2,
            hero_mana=[10, 0],
            lanes=[{}, {0: Tier.GOLD}],
            round=5,
        )
        played, winning, reply = game.EndTurn(), game.HeroAttack(None), game.EndTurn()
    table = Table(game.GAME, seed=1, start=start)
    table.submit(0, played)
    table.submit(1, reply)
    assert table.result.winners == (1,)
    return table, played, winning
