"""The layer's experiments."""

from mltui.machines.algorithm import Preset

PRESETS = {
    "slant": Preset(
        "a matrix meets a vector",
        "Each row of W makes one entry of y. The whole square moves as x does.",
        w="2,1; -1,1",
        x="1,2",
        b="1,0",
    ),
    "stretch": Preset(
        "a stretch", "Each number on the diagonal stretches one direction.", w="2,0; 0,0.5",
        x="1,1",
    ),
    "turn": Preset(
        "a turn", "This W turns every point about the origin, and keeps its distance.",
        w="0.8,-0.6; 0.6,0.8", x="2,1",
    ),
    "mirror": Preset("a mirror", "This W swaps the two entries of x.", w="0,1; 1,0", x="1,3"),
    "shift": Preset(
        "a shift", "This W changes nothing, so b does all the work.", w="1,0; 0,1", b="2,-1",
        x="1,1",
    ),
    "flatten": Preset(
        "flattened",
        "The whole plane lands on one line. Find another x that gives the same y.",
        w="1,1; 0.5,0.5",
    ),
    "two-layers": Preset(
        "two layers act as one",
        "After both layers the square's edges are still straight, so one layer could do it.",
        w="1,1; 0,1", b="1,0", w2="0,-1; 1,0", b2="0,-1", x="1,1",
    ),
    "bend": Preset(
        "two layers and a bend",
        "With tanh between the layers, the square's edges curve. No single layer can do that.",
        w="0.4,0.4; -0.4,0.4", w2="3,0; 0,3", x="2,1", bend="tanh",
    ),
    "tower": Preset(
        "down to the gates",
        "An addition in W·x + b is binary columns, and each column is five gates.",
        view="columns",
        w="2,3; 1,-2", x="3,5", b="1,2", column=2,
    ),
}  # fmt: skip
