"""How each machine's code is set out for a beginner: in the file of its name, or as in base.py."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from mltui.engine.machine import Machine
from mltui.machines import MACHINES
from mltui.screens.recipes.base import Recipe


def recipe_for(name: str, machine: Machine[Any]) -> Recipe[Any]:
    if find_spec(module := f"{__name__}.{name}") is None:
        return Recipe(machine)
    found: type[Recipe[Any]] = getattr(import_module(module), f"{MACHINES[name].class_name}Recipe")
    return found(machine)
