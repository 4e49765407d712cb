"""Wrong answers, grouped so that 4.41, 4.42 and 4.4155 are seen to be one and the same."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mltui.classroom.assessment import Result
from mltui.lessons.closeness import allowance_of
from mltui.lessons.format import NumberQuestion
from mltui.lessons.page import Page
from mltui.text import number, vector

Guessed = tuple[float, ...]


class CommonSlip(NamedTuple):
    answer: str
    students: int
    reply: str = ""  # what the lesson says to it


def slips_in(page: Page, results: Iterable[Result]) -> list[CommonSlip]:
    """The wrong guesses, commonest first."""
    numeric: dict[Guessed, list[Result]] = defaultdict(list)
    worded: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        if result.guessed_right is not False:
            continue
        if result.numbers and isinstance(page.question, NumberQuestion) and not page.numbers:
            numeric[result.numbers].append(result)
        else:  # settings and rules that fail in the same way are one slip, whatever the figures
            way = re.sub(r"(?<= is )[-\d.,e]+", "", result.reply)
            worded[way or result.guess.casefold()].append(result)
    slips = [_slip(group) for group in worded.values()]
    if isinstance(page.question, NumberQuestion):
        slips += _near_one_another(page.question, numeric)
    return sorted(slips, key=lambda slip: -slip.students)


def _near_one_another(
    question: NumberQuestion, given: dict[Guessed, list[Result]]
) -> Iterator[CommonSlip]:
    """The answer with most others within the tolerance takes them, and so on with those left."""
    points, allowance = sorted(given), allowance_of(question)
    # Whole numbers are typed as they are meant, so 100 and 101 are two different slips.
    kind = int if all(entry.is_integer() for point in points for entry in point) else float
    firsts = [point[0] for point in points]

    def neighbours(centre: Guessed) -> list[Guessed]:
        reach = [allowance(kind(entry)) * (1 + 1e-9) for entry in centre]
        start = bisect_left(firsts, centre[0] - reach[0])
        return [
            point
            for point in points[start : bisect_right(firsts, centre[0] + reach[0])]
            if all(abs(a - b) <= r for a, b, r in zip(point, centre, reach, strict=True))
        ]

    near = {point: neighbours(point) for point in points}
    crowd = {point: sum(len(given[each]) for each in near[point]) for point in points}
    taken: set[Guessed] = set()
    for centre in sorted(points, key=lambda point: (-crowd[point], -len(given[point]))):
        if centre not in taken:
            members = [point for point in near[centre] if point not in taken]
            taken.update(members)
            words = vector(centre) if centre[1:] else number(centre[0])
            group = [result for point in members for result in given[point]]
            yield _slip(group)._replace(answer=f"about {words}" if members[1:] else words)


def _slip(group: list[Result]) -> CommonSlip:
    [(reply, _)] = Counter(result.reply for result in group).most_common(1)
    example = next(result.guess for result in group if result.reply == reply)
    if reply and any(result.guess != example for result in group):
        example = f"such as {example}"
    return CommonSlip(example, len(group), reply)
