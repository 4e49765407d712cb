"""The shortest VT220 sequences that move the cursor and change the pen."""

from functools import lru_cache

from mltui.terminal.cells import PLAIN, VISIBLE_ON_A_SPACE, Pen

Cursor = tuple[int, int]  # a column and a row, counted from 0

UP_ONE = "\x1bM"
USUAL_MOVE = 4  # bytes
LONGEST_GAP = 3  # bytes of unchanged text that are shorter to write again than to jump over
TURNS_OFF = {"1": "22", "2": "22", "4": "24", "7": "27"}  # bold, faint, underline and reverse


def move(start: Cursor | None, end: Cursor) -> str:
    """The way from one cell to another. `start` is None if the cursor could be anywhere."""
    jump = _jump(end)
    if start is None:
        return jump
    walk = _vertical(end[1] - start[1]) + _horizontal(start[0], end[0])
    return walk if len(walk) <= len(jump) else jump


@lru_cache(maxsize=2048)
def _jump(end: Cursor) -> str:
    x, y = end
    row = str(y + 1) if y else ""  # a 1 may be left out
    return f"\x1b[{row};{x + 1}H" if x else f"\x1b[{row}H"


@lru_cache(maxsize=256)
def _vertical(down: int) -> str:
    return _repeated("\n", down, "B") if down >= 0 else _repeated(UP_ONE, -down, "A")


@lru_cache(maxsize=4096)
def _horizontal(start: int, end: int) -> str:
    direct = counted(end - start, "C") if end >= start else _repeated("\b", start - end, "D")
    return min(direct, "\r" + counted(end, "C"), key=len)


def counted(count: int, command: str) -> str:
    """A sequence that acts on a number of cells."""
    return f"\x1b[{count if count > 1 else ''}{command}" if count else ""


def _repeated(control: str, count: int, command: str) -> str:
    return min(control * count, counted(count, command), key=len)


@lru_cache(maxsize=2048)
def pen_change(old: Pen, new: Pen) -> str:
    if old == new:
        return ""
    ways = [["", *sorted(new.attributes), *filter(None, [new.foreground, new.background])]]
    dropped = old.attributes - new.attributes
    if dropped <= TURNS_OFF.keys():
        codes = sorted({TURNS_OFF[attribute] for attribute in dropped})
        kept = {each for each in old.attributes if TURNS_OFF.get(each) not in codes}
        codes += sorted(new.attributes - kept)
        if new.foreground != old.foreground:
            codes.append(new.foreground or "39")
        if new.background != old.background:
            codes.append(new.background or "49")
        ways.append(codes)
    return min((f"\x1b[{';'.join(codes)}m" for codes in ways), key=len)


@lru_cache(maxsize=2048)
def pen_for_spaces(held: Pen, background: str) -> Pen:
    """Spaces show no ink, so the pen keeps the ink that it holds, unless dropping it is shorter."""
    if held.attributes & VISIBLE_ON_A_SPACE or (held.background and not background):
        return PLAIN._replace(background=background)
    return held._replace(background=background)
