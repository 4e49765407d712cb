"""The arithmetic of a step of Newton's method, and a sentence on what it did."""

from mltui.machines.formula import Formula, put
from mltui.machines.newton.algorithm import Guess
from mltui.machines.newton.roots import Root
from mltui.machines.working import Equation, Line
from mltui.text import count, number

DIGITS, EVERY_DIGIT = 7, 17
CLEAR = 100  # an error this many times the doubt about the root is known to two digits


def introduce(f: Formula, f_prime: Formula, guess: Guess, root: Root | None) -> list[Line]:
    [x] = f.variables
    return [
        Line("curve", f"f({x}) = {f}"),
        Line("slope", f"f'({x}) = {f_prime}"),
        Line("rule", f"{x} ← {x} - f({x})/f'({x}), where the tangent meets the axis"),
        _score(x, guess, root),
    ]


def explain(
    f: Formula, f_prime: Formula, before: Guess, after: Guess, root: Root | None
) -> list[Line]:
    [x] = f.variables
    height = Equation(f"f({x})", before.f, f.at(before.x), str(f), digits=DIGITS)
    slope = Equation(f"f'({x})", before.slope, f_prime.at(before.x), str(f_prime), digits=DIGITS)
    numbers = put("{} - {}/{}", before.x, before.f, before.slope)
    update = Equation(x, after.x, numbers, f"{x} - f({x})/f'({x})", "←", DIGITS)
    lines = [Line("height", height), Line("slope", slope), Line("update", update)]
    return [*lines, _score(x, after, root)]


def _score(name: str, guess: Guess, root: Root | None) -> Line:
    score = count(root.correct_digits(guess.x), "correct digit") if root else "no root in sight"
    return Line("guess", Equation(name, guess.x, digits=EVERY_DIGIT), score)


def remark(before: Guess, after: Guess, root: Root | None) -> str:
    landed = f"The tangent met the axis at {number(after.x, DIGITS)}"
    if after.laps.done and after.laps.waited == 0:
        return f"{landed}, where the guess has been before."
    if root and root.error(after.x) < root.error(before.x):
        share = root.error(after.x) / root.error(before.x)
        then, now = root.correct_digits(before.x), root.correct_digits(after.x)
        if then and now > then and share < 0.1:
            return f"{landed}. The correct digits went from {then} to {now}."
        if root.error(after.x) >= CLEAR * root.doubt and abs(after.f) <= 2 * abs(before.f):
            return f"{landed}. The error is {number(share, 2)} times what it was."
    at_root = root and root.error(before.x) < CLEAR * root.doubt  # where f is mostly noise
    if abs(after.f) > 2 * abs(before.f) and not at_root:
        return f"{landed}. It was too flat to be a good guide: f is further from 0 than before."
    return f"{landed}, where f is {number(after.f)}."
