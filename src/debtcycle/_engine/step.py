"""The first state of a game, and the step from each state to the next."""

from collections.abc import Callable

from cardrules._core.chance import Source, Undecided
from cardrules._core.checks import game_over, shown
from cardrules._core.following import tell
from cardrules._core.quick import quick_drafter
from debtcycle._engine.actions import Action, Draw, Play, check_action
from debtcycle._engine.effects import draw_card, play_card
from debtcycle._engine.events import Event, Log, Passed
from debtcycle._engine.rules import DEFAULT_RULES, Rules
from debtcycle._engine.state import DRAW_PHASE, Draft, State
from debtcycle._engine.turns import end_turn, everyone_but, finish, sudden_ending

_draft = quick_drafter(State, Draft)


def new_game(rules: Rules = DEFAULT_RULES) -> State:
    """The state before the first draw (DC3)."""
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
    """The state after `action`. An illegal one raises `IllegalAction` before `rng` is touched.

    `on_event` is told what happened, secrets included, once the step has succeeded.
    """
    seat = state.to_move
    if seat is None:
        raise game_over(action)
    game = _draft(state)
    check_action(game, seat, action)
    log: Log = None if on_event is None else []

    try:
        if type(action) is Draw:
            draw_card(game, seat, rng, log)
        elif type(action) is Play:
            play_card(game, seat, action.card, rng, log)
        else:
            game.plays_left = 0
            if log is not None:
                log.append(Passed(seat))
    except Undecided:  # `preview` wants what came before the first pick.
        tell(on_event, log)
        raise
    ending = sudden_ending(game.debts, game.deck)
    if ending is not None:
        finish(game, ending, log)
    elif not game.plays_left:
        end_turn(game, seat, log)

    if log:
        tell(on_event, log)
    return game.freeze()
