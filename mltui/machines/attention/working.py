"""Attention written out: a stage at a time for one query, or a query at a time for several."""

import numpy as np

from mltui.machines.algorithm import Stop
from mltui.machines.attention.model import Lookup
from mltui.machines.formula import put
from mltui.machines.terms import added, dot
from mltui.machines.working import Equation, Line
from mltui.text import clip, count, number, vector

FEW = 4  # up to this many equations get a line each
SCORE = "score = query·key"


def introduce(lookup: Lookup) -> list[Line]:
    score = f"s = query·key for each key, with query = {vector(lookup.queries[0][:30])}"
    if lookup.several:
        hidden = " up to its own" if lookup.causal else ""
        score = f"s = query·key, for each query and each key{hidden}"
    power = "s" if lookup.divisor == 1 else f"s/{number(lookup.divisor)}"
    return [
        Line("score", score),
        Line("exp", f"e = exp({power}), which is never negative; total = the sum of every e"),
        Line("weight", "w = e/total, so that the weights add up to 1"),
        Line("blend", "output = the sum of weight × value"),
    ]


def adjustments(lookup: Lookup, n: int) -> dict[str, str]:
    """The rule for each stage that comes between a query's dot products and their exp."""
    rules = {}
    if lookup.divisor != 1:
        root = f" / √{len(lookup.keys[0])}" if lookup.scale else ""
        heat = " / temp" if lookup.temperature != 1 else ""
        rules["divide"] = f"{SCORE}{root}{heat}"
    if lookup.for_query(n).shift.any():
        rules["shift"] = "shifted = score - top score"
    return rules


def explain(lookup: Lookup, before: int) -> list[Line]:
    stage = lookup.stages[before]
    scores, scaled, [shift], exponentials, [total], weights, output = lookup.for_query(0)
    match stage:
        case "ask":
            return _whole_query(lookup, before)
        case "score":
            query, key = lookup.queries[0], np.array(lookup.keys[before])
            return [
                Line("query", Equation("", query, digits=6)),
                Line(f"key {before + 1}", Equation("", key, digits=6)),
                Line(stage, Equation(f"s{before + 1}", scores[before], dot(query, key), digits=6)),
            ]
        case "divide":
            return _each(stage, "s", "{}/{}", scaled, scores, lookup.divisor)
        case "shift":
            shifted = scaled - shift  # a score, less the largest
            return _each(stage, "s", "{} - {}", shifted, scaled, shift)
        case "exp" if shift:
            return _each(stage, "e", "exp({} - {})", exponentials, scaled, shift)
        case "exp":
            return _each(stage, "e", "exp({})", exponentials, scaled)
        case "total":
            return [Line(stage, Equation("total", total, added(exponentials), digits=6))]
        case "weight":
            return _each(stage, "w", "{}/{}", weights, exponentials, total)
    if len(output) > FEW:
        return [Line(stage, Equation("output", output, symbols="Σ weight × value"))]
    entries = zip(output, np.array(lookup.values).T, strict=True)
    return [
        Line(stage, Equation(f"output {n}", result, dot(weights, column), digits=5))
        for n, (result, column) in enumerate(entries, 1)
    ]


def _each(
    stage: str, name: str, template: str, results: np.ndarray, firsts: np.ndarray, *rest: float
) -> list[Line]:
    """The same arithmetic for every key: a line each, or the first few and then a list."""
    sign, digits = "←" if name == "s" else "=", 4 if name == "w" else 6
    workings = [put(template, first, *rest) for first in firsts[:FEW]]
    lines = [
        Line(stage, Equation(f"{name}{n + 1}", results[n], working, "", sign, digits))
        for n, working in enumerate(workings)
    ]
    if len(results) > FEW:
        lines[-1] = Line(stage, Equation(f"every {name}", results))
    return lines


def _whole_query(lookup: Lookup, n: int) -> list[Line]:
    """Every stage for one query, worked in full for the key that wins."""
    scores, _, [shift], exponentials, [total], weights, output = lookup.for_query(n)
    best, seen = int(weights.argmax()), lookup.visible(n)
    template, numbers = "{}", [scores[best]]
    if lookup.divisor != 1:
        template, numbers = "{}/{}", [*numbers, lookup.divisor]
    if shift:
        template, numbers = template + " - {}", [*numbers, shift]
    score = dot(lookup.queries[n], np.array(lookup.keys[best]))
    share = put("{}/{}", exponentials[best], total)
    s, e, w = (f"{name}{best + 1}" for name in "sew")
    return [
        Line("score", Equation(s, scores[best], score), Equation("s", scores[:seen], digits=3)),
        Line(
            "exp",
            Equation(e, exponentials[best], put(f"exp({template})", *numbers)),
            Equation("total", total, symbols="Σ e"),
        ),
        Line("weight", Equation(w, weights[best], share)),
        Line("blend", Equation("output", output, symbols="Σ weight × value")),
    ]


def remark(lookup: Lookup, before: int) -> str:
    if lookup.several:
        return where_it_looks(lookup, before)
    stage = lookup.stages[before]
    if stage == "divide" and lookup.scale:
        entries = f"Each key has d = {len(lookup.keys[0])} entries."
        return f"{entries} Dividing by √d stops long keys giving huge scores."
    if stage == "exp" and "shift" in lookup.stages:
        return "exp cannot take scores so far from 0, so the top one is first taken off each."
    gaps = "narrows" if lookup.divisor > 1 else "widens"
    return {
        "score": "A dot product is large when the query and the key point the same way.",
        "divide": f"Dividing by {number(lookup.divisor)} {gaps} the gaps between the scores.",
        "shift": "exp cannot take such scores. Subtracting the highest changes no weight.",
        "exp": "Exponentials are never negative, and they stretch the gaps between scores.",
        "total": "The total is what the exponentials will be shared out against.",
        "weight": "Each weight is one key's share of the total. Together they make 1.",
        "blend": "Each value counts for as much as its weight.",
    }[stage]


def where_it_looks(lookup: Lookup, n: int) -> str:
    weights = lookup.for_query(n).weights
    winners = np.flatnonzero(weights == weights.max()).tolist()
    asker = lookup.askers[n]
    asker = f'"{clip(asker, 16)}"' if lookup.askers is lookup.names else asker.capitalize()
    whom = _key_called(lookup, winners[0])
    if len(winners) == 2:
        whom = f"each of {whom} and {_key_called(lookup, winners[1])}"
    elif len(winners) > 2:
        whom = f"each of {len(winners):,} keys"
    share = number(weights.max(), 2)
    if share == "1":
        share = "all" if weights.max() == 1 else "nearly all"
    sentence = f"{asker} gives {share} of its attention to {whom}."
    if hidden := len(lookup.keys) - lookup.visible(n):
        return f"{sentence} The mask hides {count(hidden, 'later key')}."
    return sentence


def _key_called(lookup: Lookup, key: int) -> str:
    return f'"{clip(lookup.names[key], 16)}"' if lookup.named else f"key {key + 1}"


def ending(lookup: Lookup) -> Stop:
    if lookup.several:
        last = where_it_looks(lookup, len(lookup.queries) - 1)
        return Stop("finished", f"{last} That was the last query. Each one's weights add up to 1.")
    scores = lookup.worked.scores
    best = int(scores.argmax())
    weight = number(lookup.worked.weights[best])
    if (scores == scores[best]).sum() > 1:
        return Stop("finished", f"The best keys tie, so each of their values weighs {weight}.")
    value = f"that of {_key_called(lookup, best)}" if lookup.named else f"value {best + 1}"
    return Stop(
        "finished",
        f"The output is a blend of the values, pulled towards {value} (weight {weight}) "
        "because its key fits the query best.",
    )
