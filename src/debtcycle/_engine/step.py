"""The first state of a game, and the step from each state to the next."""

from collections.abc import Callable

from cardrules._core.chance import Source, Undecided
from cardrules._core.checks import game_over, shown
from cardrules._core.timeline import tell
from debtcycle._engine.actions import Action, Draw, Play, check_action
from debtcycle._engine.effects import draw_card, play_card
from debtcycle._engine.events import Event, Log, Passed
from debtcycle._engine.rules import DEFAULT_RULES, Rules
from debtcycle._engine.state import DRAW_PHASE, State, draft_of
from debtcycle._engine.turns import end_turn, everyone_but, finish, sudden_ending


def new_game(rules: Rules = DEFAULT_RULES) -> State:
    """The first state of a game under `rules`, in which seat 0 is to draw."""
    if not isinstance(rules, Rules):
        raise TypeError(f"rules must be debtcycle.Rules, not {shown(rules)}")
    empty = (0,) * len(rules._kinds)
    return State(
        rules=rules,
        to_move=0,
        result=None,
        round=1,
        phase=DRAW_PHASE,
        direction=1,
        leader=0,
        waiting=everyone_but(0, rules.players),
        plays_left=0,
        doubled=False,
        debts=(rules.starting_debt,) * rules.players,
        hands=(empty,) * rules.players,
        deck=rules._deck,
        discard=empty,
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
    check_action(state, seat, action)
    game = draft_of(state)
    log: Log = None if on_event is None else []

    try:
        if type(action) is Draw:
            draw_card(game, seat, rng, log)
        elif type(action) is Play:
            play_card(game, seat, action.card, rng, log)
        else:
            game._plays_left = 0
            if log is not None:
                log.append(Passed(seat))
    except Undecided:  # `preview` wants what came before the first pick.
        tell(on_event, log)
        raise
    ending = sudden_ending(game._debts, game._deck)
    if ending is not None:
        finish(game, ending, log)
    elif not game._plays_left:
        end_turn(game, seat, log)

    if log:
        tell(on_event, log)
    return game._freeze()
