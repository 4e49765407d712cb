"""Reads a formula as it is written on a board.

equation = sum ["=" sum]
sum      = product {("+" | "-") product}
product  = signed {("*" | "/") signed | power}       2x, 2sin(x), (x + 1)(x - 1)
signed   = {"+" | "-"} power                         -x^2 is -(x^2)
power    = atom ["^" signed]                         e^-x
atom     = number | name | function argument | "(" sum ")" | "|" sum "|"
"""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple, NoReturn

from mltui.errors import InputError
from mltui.machines.formula.tree import FUNCTIONS, Node, leaves_first, literal
from mltui.text import LOWER, SUPERSCRIPTS, clip, columns

MAX_LENGTH, MAX_DEPTH = 2000, 50

CONSTANTS = {"e": math.e, "π": math.pi}
BRACKETS = {"(": ")", "[": "]", "{": "}", "|": "|"}
SYNONYMS = {
    "pi": "π", "√": "sqrt", "∛": "cbrt", "arcsin": "asin", "arccos": "acos", "arctan": "atan",
    "cosec": "csc", "sgn": "sign", "**": "^", "−": "-", "–": "-", "—": "-", "×": "*", "·": "*",
    "⋅": "*", "∗": "*", "÷": "/", "ˆ": "^", "==": "=",
}  # fmt: skip
LABEL = re.compile(r"\s*(?:[fghl]\s*\([a-z, ]+\)|[fglz]|y(?!.*y))\s*=(?!=)", re.IGNORECASE)


class Token(NamedTuple):
    kind: str  # number, name, function, end, or the sign itself
    text: str
    start: int
    end: int


def parse(text: str, variables: tuple[str, ...]) -> Node:
    """The tree of a formula in these variables, or an InputError that points at the mistake."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"the formula is longer than the limit of {MAX_LENGTH:,} characters")
    return Parser(text, variables).equation()


class Parser:
    def __init__(self, text: str, variables: tuple[str, ...]) -> None:
        self.text, self.variables = text, variables
        self.tokens = [*self.scan(), Token("end", "", len(text), len(text))]
        self.place = 0
        self.open: list[str] = []  # what the parser is inside

    def fail(self, message: str, position: int) -> NoReturn:
        start = max(0, position - 36)
        before = ("…" if start else "") + self.text[start:position]
        excerpt = re.sub(r"\s", " ", before + clip(self.text[position:], 16))
        raise InputError(f"{message}\n  {excerpt}\n  {' ' * columns(before)}^")

    def scan(self) -> Iterator[Token]:
        words = [*self.variables, *CONSTANTS, *FUNCTIONS, *SYNONYMS, *"+-*/^=,()[]{}|"]
        known = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
        # Where e is a variable, 2e+1 is a sum and not twenty.
        exponent = "" if "e" in self.variables else "(?:e[-+]?[0-9]+)?"
        pattern = re.compile(
            rf"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+){exponent})|(?P<raised>[{SUPERSCRIPTS}]+)"
            rf"|(?P<word>{known})|(?P<stray>\S)",
            re.IGNORECASE,
        )
        label = LABEL.match(self.text)
        for found in pattern.finditer(self.text, label.end() if label else 0):
            word = SYNONYMS.get(found[0].lower(), found[0].lower())
            if found["number"]:
                yield Token("number", word, *found.span())
            elif re.fullmatch(r"[-+]?[0-9]+", power := word.translate(LOWER)):
                yield Token("^", "^", *found.span())
                yield Token("raised", power, *found.span())
            elif word in FUNCTIONS:
                yield Token("function", word, *found.span())
            elif word in self.variables or word in CONSTANTS:
                yield Token("name", word, *found.span())
            elif word in words:
                yield Token(word, word, *found.span())
            else:
                self.reject(found.start())

    def reject(self, position: int) -> NoReturn:
        for word in re.finditer(r"[^\W\d]+", self.text):
            if word.start() <= position < word.end():
                names = " and ".join(self.variables)
                hint = f"a formula here is in {names}, with functions such as sin, exp and sqrt"
                self.fail(f'unknown name "{clip(word[0], 20)}": {hint}', word.start())
        self.fail(f'unexpected "{self.text[position]}" in the formula', position)

    @property
    def token(self) -> Token:
        return self.tokens[self.place]

    def take(self, *kinds: str) -> Token | None:
        if self.token.kind not in kinds:
            return None
        self.place += 1
        return self.tokens[self.place - 1]

    def unexpected(self) -> NoReturn:
        token = self.token
        hints = {",": ": write decimals with a point", "^": ": put brackets round the first power"}
        if token.kind in ")]}":
            self.fail(f'this bracket "{token.text}" has no partner', token.start)
        self.fail(f'unexpected "{token.text}"{hints.get(token.kind, "")}', token.start)

    def equation(self) -> Node:
        if self.token.kind == "end":
            raise InputError(f"the formula is empty: try {self.variables[0]}^2 - 2")
        left = self.sum()
        if self.take("="):
            right = self.sum()
            if right.op != "number" or right.value != 0:
                left = Node("-", (left, right))
        if self.token.kind != "end":
            self.unexpected()
        return left

    def sum(self) -> Node:
        left = self.product()
        while sign := self.take("+", "-"):
            left = Node(sign.kind, (left, self.product()))
        return left

    def product(self) -> Node:
        left, divided = self.signed(), False
        while True:
            if sign := self.take("*", "/"):
                left, divided = Node(sign.kind, (left, self.signed())), sign.kind == "/"
            elif self.factor_follows():
                if divided and self.touching():
                    hint = "write (1/2)x or 1/(2x)"
                    self.fail(f"is this above or below the line? Use brackets: {hint}", self.here)
                left, divided = Node("*", (left, self.power())), False
            else:
                return left

    @property
    def here(self) -> int:
        return self.token.start

    def touching(self) -> bool:
        return self.tokens[self.place - 1].end == self.here

    def factor_follows(self) -> bool:
        if self.token.kind == "number":
            self.fail(
                "a sign is missing before this number: * to multiply, ^ for a power", self.here
            )
        if self.token.kind == "|":
            return "|" not in self.open
        return self.token.kind in ("name", "function", *BRACKETS)

    def signed(self) -> Node:
        negative = False
        while sign := self.take("+", "-"):
            negative ^= sign.kind == "-"
        return Node("neg", (self.power(),)) if negative else self.power()

    def power(self) -> Node:
        if len(self.open) > MAX_DEPTH:
            self.fail(f"the formula is nested deeper than the limit of {MAX_DEPTH}", self.here)
        base = self.atom()
        if not self.take("^"):
            return base
        if raised := self.take("raised"):
            return Node("^", (base, self.number(raised)))
        self.open.append("^")
        exponent = self.signed()
        self.open.pop()
        constant = all(node.op != "name" for node in leaves_first(Node("^", (base, exponent))))
        after_number = self.tokens[self.place - 1].kind in ("number", "name")
        if constant and after_number and self.token.kind == "name" and self.touching():
            self.fail("is this part of the power? Use brackets: e^(2x) or (e^2)x", self.here)
        return Node("^", (base, exponent))

    def number(self, token: Token) -> Node:
        if math.isinf(float(token.text)):
            self.fail("this number is too large", token.start)
        return literal(float(token.text))

    def atom(self) -> Node:
        if token := self.take("number"):
            return self.number(token)
        if token := self.take("name"):
            if token.text in self.variables:
                return Node("name", name=token.text)
            return literal(CONSTANTS[token.text], token.text)
        if token := self.take("function"):
            return self.call(token)
        if self.token.kind == "end":
            self.fail("the formula ends too soon: a number or a name should follow", self.here)
        if not (token := self.take(*BRACKETS)):
            self.fail(f'a number or a name should come before "{self.token.text}"', self.here)
        [inside] = self.bracketed(token, commas=False)
        return Node("abs", (inside,)) if token.kind == "|" else inside

    def bracketed(self, opening: Token, commas: bool) -> list[Node]:
        outside, self.open = self.open, [*["("] * len(self.open), opening.kind]
        inside = [self.sum()]
        while commas and self.take(","):
            inside.append(self.sum())
        if self.token.kind == "end":
            self.fail(
                f'this bracket is never closed: add "{BRACKETS[opening.kind]}"', opening.start
            )
        if not self.take(BRACKETS[opening.kind]):
            self.unexpected()
        self.open = outside
        return inside

    def call(self, name: Token) -> Node:
        exponent = None
        if self.take("^"):  # sin²(x)
            exponent = self.take("raised", "number")
            if exponent is None or exponent.text.startswith("-"):
                self.fail("put the power after the brackets; for an inverse use asin", name.end)
        several = len(FUNCTIONS[name.text].slopes) > 1
        opening = self.take("(", "[", "{")
        args = self.bracketed(opening, commas=several) if opening else [self.bare_argument(name)]
        if several and len(args) < 2:
            self.fail(f"{name.text} needs two values, as in {name.text}(x, 0)", name.start)
        result = Node(name.text, tuple(args[:2]))
        for arg in args[2:]:
            result = Node(name.text, (result, arg))
        return Node("^", (result, self.number(exponent))) if exponent else result

    def bare_argument(self, name: Token) -> Node:
        """The 2x of `sin 2x`."""
        self.open.append("function")
        argument = self.signed()
        while self.token.kind == "name" and self.touching():
            argument = Node("*", (argument, self.power()))
        self.open.pop()
        if self.token.kind in "([{" and self.touching():  # log3(x) is not log(3)·x
            self.fail(f"put brackets round all that {name.text} applies to", name.end)
        return argument
