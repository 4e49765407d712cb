"""One number's formula as a tree, written out in symbols or as Python."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from mltui.text import exact, number

COMPARISON, SUM, PRODUCT, SIGN, POWER, ATOM = range(6)  # from the loosest to the tightest
LONG = 6  # a sum with more terms than this has its largest first
LONGEST_CHAIN = 100  # Python cannot compile a + b + ... for ever, so longer sums use fsum


class Notation(NamedTuple):
    """How an operation is written. An operand that is looser than `needs` gets brackets."""

    symbols: str
    python: str
    tightness: int = ATOM
    needs: tuple[int, ...] = (COMPARISON, COMPARISON)


def _comparison(sign: str, python: str) -> Notation:
    return Notation(f"{{0}} {sign} {{1}}", python, COMPARISON, (PRODUCT, PRODUCT))


_SAME_NAME = "exp expm1 log1p log2 log10 sqrt cbrt sin cos tan sinh cosh tanh floor"
_INVERTIBLE = "sin cos tan sinh cosh tanh"

# By numpy's names. The Python uses only arithmetic, the math module, max, min and abs.
FORMS = {
    "add": Notation("{} + {}", "{} + {}", SUM, (SUM, PRODUCT)),
    "subtract": Notation("{} - {}", "{} - {}", SUM, (SUM, PRODUCT)),
    "multiply": Notation("{}·{}", "{} * {}", PRODUCT, (PRODUCT, POWER)),
    "divide": Notation("{}/{}", "{} / {}", PRODUCT, (PRODUCT, POWER)),
    "negative": Notation("-{}", "-{}", SIGN, (POWER,)),
    "power": Notation("{}^{}", "{} ** {}", POWER, (ATOM, ATOM)),
    "square": Notation("{}^2", "{} ** 2", POWER, (ATOM,)),
    "log": Notation("ln({})", "log({})"),
    "absolute": Notation("abs({})", "abs({})"),
    "maximum": Notation("max({}, {})", "max({}, {})"),
    "minimum": Notation("min({}, {})", "min({}, {})"),
    "copysign": Notation("copysign({}, {})", "copysign({}, {})"),
    "logaddexp": Notation(
        "ln(exp({}) + exp({}))",
        "(max({0}, {1}) + log1p(exp(-abs({0} - {1}))))",
        needs=(PRODUCT, PRODUCT),
    ),
    "sigmoid": Notation("sigmoid({})", "(0.5 + 0.5 * tanh(0.5 * ({})))"),
    "sign": Notation("sign({})", "copysign(ceil(min(abs({0}), 1)), {0})"),
    "heaviside": Notation("step({0})", "(0.5 + copysign(ceil(min(abs({0}), 1)), {0}) / 2)"),
    "greater": _comparison(">", "ceil(max(0, min({0} - {1}, 1)))"),
    "less": _comparison("<", "ceil(max(0, min({1} - {0}, 1)))"),
    "greater_equal": _comparison("≥", "1 - ceil(max(0, min({1} - {0}, 1)))"),
    "less_equal": _comparison("≤", "1 - ceil(max(0, min({0} - {1}, 1)))"),
    **{name: Notation(f"{name}({{}})", f"{name}({{}})") for name in _SAME_NAME.split()},
    **{f"arc{name}": Notation(f"a{name}({{}})", f"a{name}({{}})") for name in _INVERTIBLE.split()},
}


class Derivation(NamedTuple):
    """An operation on other expressions, a number with a name, or else a constant."""

    value: float
    operation: str = ""
    parts: Sequence[Derivation] = ()
    source: Any = None  # the number that this stands for, if it has a name

    def is_constant(self, value: float) -> bool:
        return self.value == value and not self.operation and self.source is None

    def leaves(self) -> Iterator[Derivation]:
        """The named numbers and the constants, from left to right."""
        if not self.operation:
            yield self
        for part in self.parts:
            yield from part.leaves()


NOTHING = Derivation(math.nan)


def combined(operation: str, parts: Sequence[Derivation], value: float) -> Derivation:
    """An operation on each entry, less what nobody would write: times 1, plus 0, and so on."""
    if math.isfinite(value):  # as 1/(1 + exp(800)) is. Python would raise an error on the way
        parts = [Derivation(p.value) if p.operation and math.isinf(p.value) else p for p in parts]
    left, right = parts[0], parts[-1]
    if all(part.is_constant(part.value) for part in parts):
        return Derivation(value)
    match operation:
        case "multiply" if left.is_constant(0) or right.is_constant(0):
            return Derivation(0.0)
        case "multiply" | "divide" | "power" if right.is_constant(1):
            return left
        case "add" | "subtract" if right.is_constant(0):
            return left
        case "multiply" if left.is_constant(1):
            return right
        case "add" if left.is_constant(0):
            return right
        case "power" if right.is_constant(0):
            return Derivation(1.0)
        case "multiply" if left.source is not None and left.source == right.source:
            return Derivation(value, "square", [left])
        case "add" if left.is_constant(0.5) and (bent := _halved(right)).operation == "tanh":
            if (z := _halved(bent.parts[0])) is not NOTHING:  # the form that cannot overflow
                return Derivation(value, "sigmoid", [z])
    return Derivation(value, operation, parts)


def _halved(half: Derivation) -> Derivation:
    """The x of 0.5·x."""
    is_half = half.operation == "multiply" and half.parts[0].is_constant(0.5)
    return half.parts[1] if is_half else NOTHING


def gathered(operation: str, terms: Sequence[Derivation], value: float) -> Derivation:
    """The sum, the largest or the smallest of some terms."""
    nothing = {"add": 0, "maximum": -math.inf, "minimum": math.inf}[operation]
    terms = [term for term in terms if not term.is_constant(nothing)]
    if len(terms) < 2:
        return terms[0] if terms else Derivation(value)
    if len(terms) > LONG:
        terms.sort(key=lambda term: -abs(term.value))
    return Derivation(value, operation, terms)


def in_python(expression: Derivation) -> str:
    """With every number in full."""

    def leaf(each: Derivation) -> str:
        whole = each.source is None and each.value.is_integer() and abs(each.value) < 1e15
        return exact(each.value) if whole else repr(each.value)

    return _written(expression, leaf, python=True)[0]


def in_symbols(expression: Derivation, name: Callable[[Any], str], most: int = LONG) -> str:
    """With a name for each number that has one, and at most so many terms of a sum."""

    def leaf(each: Derivation) -> str:
        return number(each.value, 6) if each.source is None else name(each.source)

    return _written(expression, leaf, python=False, most=most)[0]


def with_blanks(expression: Derivation) -> str:
    """With {} for each of its leaves, as `put` wants it."""
    return _written(expression, lambda _: "{}", python=False)[0].replace("·", "*")


def _written(
    expression: Derivation, leaf: Callable[[Derivation], str], python: bool, most: int | None = None
) -> tuple[str, int]:
    """The text, and how tightly it holds together."""
    if not expression.operation:
        text = leaf(expression)
        if text.startswith("-"):
            return text, SUM
        return text, PRODUCT if "/" in text else ATOM  # the name ∂L/∂w is a fraction

    def operand(part: Derivation, needs: int) -> str:
        text, tightness = _written(part, leaf, python, most)
        loose = tightness < needs or (needs == PRODUCT and tightness == SIGN and part is not first)
        return f"({text})" if loose else text

    form, (first, *others) = FORMS[expression.operation], expression.parts
    texts = [operand(first, form.needs[0])]
    texts += [operand(part, form.needs[-1]) for part in others[: most and most - 1]]
    if left_out := len(expression.parts) - len(texts):
        texts.append(f"… {left_out:,} more")
    if len(texts) <= 2:
        return (form.python if python else form.symbols).format(*texts), form.tightness
    if expression.operation != "add":
        return f"{expression.operation[:3]}({', '.join(texts)})", ATOM
    if python and len(texts) > LONGEST_CHAIN:
        return f"fsum([{', '.join(texts)}])", ATOM
    return " + ".join(texts), SUM
