"""The keys of every machine's screen.

A description puts a key on the bottom line, and a tooltip puts it in the help.
"""

from textual.binding import Binding

KEYS = (
    Binding("right,l", "step(1)", "step", tooltip="take one step"),
    Binding("left,h", "step(-1)", "back", tooltip="go back one step"),
    Binding("down,j", "reveal", tooltip="reveal the working a line at a time"),
    Binding("up,k", "conceal", tooltip="hide the last line of working"),
    Binding("space", "play", "play", tooltip="play or pause"),
    Binding("less_than_sign", "speed(-1)", key_display="< >", tooltip="play slower or faster"),
    Binding("greater_than_sign", "speed(1)"),
    Binding("G,end", "finish", tooltip="run until the machine stops; any key interrupts"),
    Binding("r,home", "reset", tooltip="go back to step 0"),
    Binding("e", "edit", "edit", tooltip="edit the parameters: use your own formula or file"),
    Binding("tab", "next_dial(1)", tooltip="choose the number to nudge, shown on the top line"),
    Binding("shift+tab", "next_dial(-1)"),
    Binding("plus,equals_sign", "nudge(1)", key_display="+ -", tooltip="nudge it; redo the run"),
    Binding("minus", "nudge(-1)"),
    Binding("p", "presets", "presets", tooltip="choose a ready-made example"),
    Binding("v", "view(1)", "view", tooltip="show the next picture (V, the one before)"),
    Binding("V", "view(-1)"),
    Binding("g", "go_to", "go to", tooltip="go to a step by its number"),
    Binding("c", "keep", tooltip="keep this run on the plot, to compare (C clears)"),
    Binding("C", "clear"),
    Binding("f", "cure", tooltip="fix a preset that is meant to fail"),
    Binding("s", "save", tooltip="save the working, and show how to reopen this step"),
    Binding("m,escape", "app.menu", tooltip="back to the menu; your place is kept"),
    Binding("question_mark", "help", "help"),
    Binding("q,ctrl+c", "app.quit", "quit", tooltip="quit"),
)
