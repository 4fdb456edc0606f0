"""The first state of a game, and the step from each state to the next."""

from collections.abc import Callable

from cardrules._core.chance import Source, Undecided
from cardrules._core.checks import game_over, shown
from cardrules._core.timeline import tell
from duelcreatures._engine.actions import (
    Action,
    ChooseClass,
    EndTurn,
    HeroAttack,
    Summon,
    check_choice,
    check_hero_attack,
    check_summon,
    refusal,
)
from duelcreatures._engine.cards import NO_HERO
from duelcreatures._engine.combat import hero_attack, summon
from duelcreatures._engine.events import Event, Log
from duelcreatures._engine.rules import DEFAULT_RULES, Rules
from duelcreatures._engine.state import CHOOSE_PHASE, State, draft_of
from duelcreatures._engine.turns import choose_class, end_turn
from duelcreatures._engine.wounds import GameOver, finish


def new_game(rules: Rules = DEFAULT_RULES) -> State:
    """The first state of a game under `rules`, in which seat 0 is to choose its class."""
    if not isinstance(rules, Rules):
        raise TypeError(f"rules must be duelcreatures.Rules, not {shown(rules)}")
    empty_lanes = (None,) * rules.lanes
    return State(
        rules=rules,
        to_move=0,
        result=None,
        round=1,
        phase=CHOOSE_PHASE,
        mana=0,
        classes=(None, None),
        heroes=(NO_HERO, NO_HERO),
        hero_mana=(0, 0),
        lanes=(empty_lanes, empty_lanes),
        hands=((), ()),
        decks=((), ()),
        graveyards=((), ()),
    )


def apply(
    state: State, action: Action, rng: Source, *, on_event: Callable[[Event], object] | None = None
) -> State:
    """The state after `state.to_move` plays `action`. `state` itself does not change.

    Args:
        state: The state to move from.
        action: One of `legal_actions(state)`.
        rng: What decides every roll and draw: a `cardrules.Rng` such as `random.Random(7)`, or a
            `cardrules.Chance` such as `cardrules.Scripted(3)`.
        on_event: Called with each `Event` in order, once the move has succeeded. Events include
            secrets, so pass each through `redact` before a player sees it.

    Raises:
        IllegalAction: The move is refused, and `rng` is untouched. That class lists each `reason`
            with its `details`, and `why_not` gives the same error without raising it.
        cardrules.ChanceError: `rng` gave no answer, or one that was not on offer.
    """
    seat = state.to_move
    if seat is None:
        raise game_over(action)
    game = draft_of(state)
    log: Log = None if on_event is None else []
    first, second = game._lanes
    game._field = lanes_0, lanes_1 = [*first], [*second]  # type: ignore[misc]

    try:
        if game._phase is CHOOSE_PHASE:
            if type(action) is not ChooseClass:
                raise refusal(game, action)
            check_choice(game, seat, action)
            choose_class(game, seat, action.hero_class, rng, log)
        elif type(action) is EndTurn:
            end_turn(game, seat, rng, log)
        elif type(action) is Summon:
            summon(game, seat, check_summon(game, seat, action), action.lane, rng, log)
        elif type(action) is HeroAttack:
            check_hero_attack(game, seat, action)
            hero_attack(game, seat, action.lane, rng, log)
        else:
            raise refusal(game, action)
    except GameOver as over:
        finish(game, over.args[0], log)
    except Undecided:  # `preview` wants what came before the first pick.
        tell(on_event, log)
        raise
    game._lanes = tuple(lanes_0), tuple(lanes_1)
    if log:
        tell(on_event, log)
    return game._freeze()
