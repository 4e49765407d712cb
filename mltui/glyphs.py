"""Stand-ins for the characters that a terminal, or its font, cannot draw."""

import re
import unicodedata

BRAILLE, BRAILLE_BITS = 0x2800, ((1, 2, 4, 64), (8, 16, 32, 128))  # its dots, by column and row

_SPELLINGS = {
    "η": "eta", "β": "beta", "λ": "lambda", "σ": "sigma", "π": "pi", "ε": "eps", "Σ": "sum ",
    "α": "alpha", "γ": "gamma", "δ": "delta", "θ": "theta", "μ": "mu", "Δ": "delta ",
    "ζ": "zeta", "κ": "kappa", "ν": "nu", "ξ": "xi", "ρ": "rho", "τ": "tau", "φ": "phi",
    "ϕ": "phi", "χ": "chi", "ψ": "psi", "ω": "omega",
    "∂": "d", "ŷ": "yhat", "√": "sqrt ", "·": "*", "×": "x", "±": "+/-", "≈": "~", "…": "...",
    "←": "<-", "→": "->", "↑": "^", "↓": "v", "−": "-", "≤": "<=", "≥": ">=", "ᵀ": ".T",
    "∇": "grad ", "∞": "infinity", "≠": "!=", "÷": "/", "½": "1/2", "°": " deg", "–": "-", "—": "-",
    "‘": "'", "’": "'", "“": '"', "”": '"', "′": "'", "‖": "||",
    "□": "_", "¶": "$", "•": "-", "↻": "loop", "ß": "ss", "€": "EUR", "£": "GBP",
}  # fmt: skip
_SHAPES = {
    "-": "─━┄┈╌▃▄", "=": "═▅▆", "|": "│┃║┆┊╎▏▎▍▌▐", "+": "┌┐└┘├┤┬┴┼┏┓┗┛╭╮╰╯╔╗╚╝╤╧✓",
    "#": "█▇▉▊▋■", "@": "●", "o": "○◦", "*": "◆♦", ">": "►▶", "<": "◄◀", "^": "▲", "v": "▼",
    ":": "░", "%": "▒", "&": "▓", "_": "▁▂", '"': "▀", "/": "╱↗↙", "\\": "╲↖↘", "x": "✗╳",
}  # fmt: skip
_ASCII = _SPELLINGS | {shape: plain for plain, shapes in _SHAPES.items() for shape in shapes}

# The symbols of Windows Glyph List 4, which Consolas, Courier New and Lucida Console all have.
_COMMON_SYMBOLS = (
    "–—―‗‘’‚‛“”„†‡•…‰′″‹›‼‾⁄ⁿ₣₤₧€℅ℓ№™Ω℮⅛⅜⅝⅞←↑→↓↔↕↨∂∆∏∑−∕∙√∞∟∩∫≈≠≡≤≥⌂⌐⌠⌡"
    "─│┌┐└┘├┤┬┴┼═║╒╓╔╕╖╗╘╙╚╛╜╝╞╟╠╡╢╣╤╥╦╧╨╩╪╫╬▀▄█▌▐░▒▓■□▪▫▬▲►▼◄◊○●◘◙◦☺☻☼♀♂♠♣♥♦♪♫"
)
_SYMBOL = re.compile("[\u1d00-\u1dbf\u2000-\u2bff]")
_NEAR_SHAPES = {
    "─": "━┄┈╌", "│": "┃┆┊╎▏▎", "┌": "┏╭", "┐": "┓╮", "└": "┗╰", "┘": "┛╯", "♦": "◆", "√": "✓",
    "►": "▶", "◄": "◀", "_": "▁▂", "▄": "▃▅", "█": "▆▇▉▊", "▌": "▍▋",
}  # fmt: skip
_COMMON = {shape: near for near, shapes in _NEAR_SHAPES.items() for shape in shapes}


def in_ascii(character: str) -> str:
    """The ASCII spelling of a character, or a question mark if it has none."""
    if character in _ASCII:
        return _ASCII[character]
    if dots := _braille_dots(character):
        return _stroke_like(*dots)
    bare = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
    return bare or ("" if unicodedata.category(character) == "Mn" else "?")


def in_common_fonts(character: str) -> str:
    """The character, unless it is a symbol that the usual fonts of Windows lack."""
    if character in _COMMON_SYMBOLS or not _SYMBOL.match(character):
        return character
    if dots := _braille_dots(character):
        return _block_like(*dots)
    return _COMMON.get(character) or in_ascii(character)


def _braille_dots(character: str) -> list[list[int]] | None:
    """The rows that have a dot, in the left column and in the right."""
    bits = ord(character) - BRAILLE
    if not 0 <= bits < 256:
        return None
    return [[row for row, bit in enumerate(column) if bits & bit] for column in BRAILLE_BITS]


def _stroke_like(left: list[int], right: list[int]) -> str:
    rows = left + right
    if not rows:
        return " "
    if max(rows) - min(rows) < 2:
        return "'-._"[round(sum(rows) / len(rows))]
    if not (left and right):
        return "|"
    return "/" if sum(left) / len(left) > sum(right) / len(right) else "\\"


def _block_like(left: list[int], right: list[int]) -> str:
    rows = left + right
    if not rows:
        return " "
    if max(rows) - min(rows) < 2:  # a flat stroke stays half a cell thick
        return "▀" if sum(rows) / len(rows) <= 1.5 else "▄"
    if left and right:
        return "█"
    return "▌" if left else "▐"
