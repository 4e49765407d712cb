"""The commands that every machine has. Each takes the run, and refuses by raising InputError."""

import math

from mltui.control import habits, sliders
from mltui.control.dialogs import AskText
from mltui.control.player import SPEEDS, speed_name
from mltui.control.run import Run
from mltui.control.sliders import chosen_setting
from mltui.errors import InputError
from mltui.machines.params import read_whole
from mltui.preferences import link

SHUT = "Predict first: the later steps open once you have answered."
LAST = "This page goes no further."
ENDED = "The run has ended.  ← back  r restart  e edit  p presets  m menu"


def step(run: Run, by: int) -> None:
    run.revealed = None
    if by > 0 and run.player.shut:
        run.outbox.tell(SHUT if run.predicting else LAST)
    elif by > 0 and run.machine.stop and not run.on_page:
        run.outbox.tell(ENDED)
    run.player.step(by)


def reveal(run: Run) -> None:
    """Show one more line of working. After the last line comes the next step's first."""
    _back_to_marked_code(run)
    if run.revealed is not None:
        run.revealed = run.revealed + 1 if run.revealed < len(run.working) else None
    elif run.machine.stop or run.player.shut:
        step(run, 1)
    else:
        run.player.step(1)
        run.revealed = 1


def conceal(run: Run) -> None:
    _back_to_marked_code(run)
    run.player.pause()
    showing = len(run.working) if run.revealed is None else run.revealed
    run.revealed = max(showing - 1, 0)


def turn_code(run: Run, by: int) -> None:
    if run.view == "code" and run.code_page is not None:
        run.code_page += by


def _back_to_marked_code(run: Run) -> None:
    if run.code_page:
        run.code_page = 0


def play_or_pause(run: Run) -> None:
    run.revealed = None
    if run.player.playing:
        run.player.pause()
    elif run.machine.stop or run.player.shut:
        step(run, 1)
    else:
        run.player.play(habits.breakpoint_of(run.setup))


def play_by_itself(run: Run, speed: float | None) -> None:
    """With no speed, it plays at the machine's usual one."""
    run.player.speed = speed or run.player.speed
    run.player.play_by_itself(habits.breakpoint_of(run.setup))


def change_speed(run: Run, by: int) -> None:
    player = run.player
    player.speed = SPEEDS[min(max(player.gear + by, 0), len(SPEEDS) - 1)]
    if player.playing:
        player.play(habits.breakpoint_of(run.setup))
    else:
        hint = " If your link is fast, press ! for smoother play." if link.slow else ""
        run.outbox.tell(f"Space will play {speed_name(player.speed)}.{hint}")


def go(run: Run, to: float) -> None:
    run.revealed = None
    run.player.seek(to)
    if to > run.player.last_open():
        run.outbox.tell(SHUT if run.predicting else LAST)


def finish(run: Run) -> None:
    go(run, math.inf)


def ask_for_step(run: Run) -> None:
    run.outbox.dialog = AskText(
        "Go to step", "a number, then Enter", lambda text: go(run, read_whole(text))
    )


def next_view(run: Run, by: int) -> None:
    views = run.offered_views
    place = (views.index(run.view) + by) % len(views)
    run.show(views[place])
    run.view_changes += 1
    run.outbox.tell(f"View {place + 1} of {len(views)}: {run.views[run.view].title}")


def next_setting(run: Run, by: int) -> None:
    run.setting = (run.setting + by) % max(len(run.settings), 1)
    param = chosen_setting(run).param
    if run.direction is None:
        run.outbox.tell(f"+ and - nudge {param.flag}: {param.help}")


def nudge(run: Run, direction: int) -> None:
    if run.direction:  # the page has said how far a notch is
        sliders.turn(run, direction)
    else:
        sliders.nudge(run, direction)


def nudge_from_here(run: Run, direction: int) -> None:
    """Nudge a live setting for the steps to come: the chosen one if it is live, or the first."""
    settings = run.settings
    live = [place for place, each in enumerate(settings) if each.param.role == "live"]
    if not live:
        raise InputError("Nothing here can change in mid-run. + and - redo the run.")
    if run.setting % len(settings) not in live:
        run.setting = live[0]
    setting, playing = chosen_setting(run), run.player.playing
    name = setting.param.name
    value = setting._replace(whole=run.in_force.values_in_use[name]).nudged(direction)[name]
    run.change_from_here({name: value})
    run.outbox.tell(f"From step {run.place} on: {setting._replace(whole=value)}")
    if playing:
        play_or_pause(run)


def keep(run: Run) -> None:
    if not run.setup.algorithm.curves:
        raise InputError("This machine has no curve to compare.")
    run.comparison.keep(run.setup, run.machine)
    run.outbox.tell("This run is kept. Now change something, with + - or e.  C clears.")


def clear_kept(run: Run) -> None:
    run.comparison.kept.clear()


def cure(run: Run) -> None:
    if not (values := run.setup.cure):
        raise InputError("There is no ready-made fix for this run.")
    run.comparison.keep(run.setup, run.machine)
    run.redo(values)
    run.outbox.tell(f"The cure: {run.comparison.labelled(run.setup)[0]}")
