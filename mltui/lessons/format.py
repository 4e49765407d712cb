"""What a lesson file may hold. It is data: nothing in it is ever run as code."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

VERSION = 1
MOST_STEPS = 100_000_000

Step = Annotated[int, Meta(ge=0, le=MOST_STEPS)]
Words = Annotated[str, Meta(min_length=1)]
Arrows = Literal["step", "sliders", "marker"]


class Withheld(Struct):
    """What is left of a question's key in the students' copy of homework."""

    closeness: str = ""  # how close an answer must be, in words
    numbers: int = 0  # how many make up the answer, if it is made of numbers


class Question(Struct, tag_field="kind", kw_only=True):
    ask: Words
    hints: list[Words] = []
    explain: str = ""  # shown once it is answered rightly, or skipped
    points: Annotated[float, Meta(ge=0, le=1000)] | None = None  # 1, if it is not given
    withheld: Withheld | None = None  # written by mltui, and never by an author


class Slip(Struct):
    """A known wrong answer, as a formula in the readings at a step."""

    value: Words
    reply: Words
    at: Step | Literal["end"] | None = None  # by default, the step that the page opens at
    params: dict[str, Any] = {}


class NumberQuestion(Question, tag="number"):
    """A number, a vector or a reading that is text, found by running the machine."""

    value: Words
    at: Step | Literal["end"] | None = None
    params: dict[str, Any] = {}
    study: str = ""  # if given, `value` is a column of this study, and `row` its row
    row: Annotated[int, Meta(ge=1)] = 1
    tolerance: Annotated[float, Meta(ge=0)] | Annotated[str, Meta(pattern=r"^\d+(\.\d+)?%$")] = "1%"
    hide_working: bool = False  # until it is answered, where the working holds the answer
    slip: list[Slip] = []
    axis: Literal["across", "up", "both", "none"] | None = None  # where a guess is drawn


class Landing(NumberQuestion, tag="marker", kw_only=True):
    """The student puts a marker where the step will land. There is one guess."""

    tolerance: Annotated[float, Meta(gt=0, le=1e100)]
    # Numbers, or formulas as in `value`. By default it is `value` itself, as the page opens.
    start: Annotated[list[float], Meta(max_length=2)] | str = ""
    labels: Annotated[list[Words], Meta(max_length=2)] = []  # of the marker's coordinates


class WrongText(Struct):
    text: Words
    reply: Words


class ShortText(Question, tag="text"):
    """A word or a phrase."""

    accept: Annotated[list[Words], Meta(min_length=1)]
    wrong: list[WrongText] = []
    match_case: bool = False


class Option(Struct):
    text: Words
    right: bool = False
    reply: str = ""
    was: list[Words] = []  # its earlier wordings, which students' answers may hold

    def is_called(self, text: str) -> bool:
        return text == self.text or text in self.was


class ChoiceQuestion(Question, tag="choice"):
    option: Annotated[list[Option], Meta(min_length=2, max_length=6)]
    predict: bool = False  # keep the later steps shut until it is answered


class Several(ChoiceQuestion, tag="several"):
    """The student must choose every right option, and no other."""


class Condition(Struct):
    test: Words
    miss: Words  # what to say if it is not met; {loss} in it stands for that reading


class Goal(Question, tag="goal", kw_only=True):
    """The student changes some parameters, or only trains, until the run meets every condition."""

    vary: list[Words] = []
    require: Annotated[list[Words | Condition], Meta(min_length=1)]
    solution: dict[str, Any] = {}
    at: Step | Literal["end", "here"] = "end"
    steps: Step = 1000

    def __post_init__(self) -> None:
        if not self.vary:  # all that the student can choose is where to stop
            self.at = "here"


class Walk(Goal, tag="walk", kw_only=True):
    """The student chooses each step, and then the machine takes as many from the same start."""

    vary: Annotated[list[Words], Meta(min_length=1, max_length=2)]
    height: Words  # the reading that the student feels underfoot
    score: str = ""  # the lower wins the race; by default, the height
    stride: Annotated[float, Meta(gt=0, le=1e100)] | None = None  # the longest step
    at: Literal[0] = 0
    steps: Annotated[int, Meta(ge=1, le=50)] = 6


class Mend(Goal, tag="mend", kw_only=True):
    """A broken run with no label. The student mends it, and then says what was wrong."""

    vary: Annotated[list[Words], Meta(min_length=2)]  # one alone would name the fault
    most_changes: Annotated[int, Meta(ge=1)] = 1  # how many of those may differ in the end
    cause: Annotated[list[Option], Meta(max_length=6)] = []


class Trial(Struct):
    input: str
    require: Annotated[list[Words], Meta(min_length=1)]


class Build(Question, tag="build", kw_only=True):
    """The student writes rules, which are tried on each input."""

    test: list[Trial] = []
    solution: Words
    steps: Step = 1000
    deterministic: bool = False
    most_states: Annotated[int, Meta(ge=1)] | None = None
    equivalent: bool = False  # it must accept just the inputs that the solution accepts


class Written(Question, tag="written"):
    """For the teacher to read and mark."""

    feeds: str = ""  # a parameter of the page's machine, which is set to each answer

    @property
    def is_for_marking(self) -> bool:
        """What is typed only to feed a machine is no work to mark, unless it has points."""
        return not self.feeds or self.points is not None


OneTry = Landing | Walk  # the answer is shown as soon as the student has given theirs
AnyQuestion = (
    NumberQuestion
    | Landing
    | ShortText
    | ChoiceQuestion
    | Several
    | Goal
    | Walk
    | Mend
    | Build
    | Written
)


class Handle(Struct):
    """A setting that may be changed. What it leaves out of its slider is as the picture has it."""

    name: Words
    low: float | None = None
    high: float | None = None
    notch: Annotated[float, Meta(ge=1e-100, le=1e100)] | None = None
    label: Words | None = None
    meaning: str | None = None


class Range(Struct):
    """The numbers to draw from: low, low + step, and so on as far as high."""

    low: int | float
    high: int | float
    step: int | float = 1


Drawn = int | float | str | list[int | float]
Pool = Annotated[list[Drawn], Meta(min_length=1, max_length=1000)] | Range


class PageSource(Struct):
    text: Words
    id: str = ""  # answers are filed under this, so a page with a question needs one
    machine: str = ""
    preset: str | None = None
    params: dict[str, Any] = {}
    change: list[Words] = []  # to settings in mid-run, such as "3:eta=0.01"
    step: Step = 0
    view: str = ""
    show: Literal["picture", "working"] = "picture"  # which, if there is no room for both
    question: AnyQuestion | None = None
    names: dict[str, Words] = {}  # the page's own words for readings, and for formulas in them
    draw: dict[str, Pool] = {}  # for each name, the values of which a student is given one
    recap: str = ""  # what the student made happen here, for the end of the lesson
    play: bool | Annotated[int, Meta(ge=1, le=1000)] = False  # by itself; or the steps a second
    # A page with any of the following directs the screen.
    layers: list[Words] | None = None
    layers_after: list[Words] | None = None
    working: list[Words] | bool | None = None
    sentence: bool | None = None
    settings: list[Words | Handle] | None = None
    readings: list[Words] | None = None
    other_views: list[Words] | None = None
    arrows: Arrows | None = None
    keys: list[Words] | None = None
    last_step: Step | None = None

    @property
    def directing_keys(self) -> list[str]:
        keys = self.__struct_fields__
        return [key for key in keys[keys.index("layers") :] if getattr(self, key) is not None]


class LessonSource(Struct):
    version: int
    title: Words
    page: Annotated[list[dict[str, Any]], Meta(min_length=1, max_length=500)]
    summary: str = ""
    id: str = ""  # what tells this lesson from any other, whatever its title and its file's name
