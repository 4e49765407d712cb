"""Where any number came from, found by running its step again and watching.

No machine explains itself. A step runs on bare numpy for speed, and only when somebody asks is it
run again, on arrays that remember what is done to them.

Recording a step:
    arrays.py        those arrays, and the ledger of operations that they write
    stand_ins.py     copies of an algorithm and a state, with such arrays in place of numbers
    source.py        watching the step's source run, for its variables' names and comments
    recorder.py      puts those three together, and makes a record (record.py)
    labeller.py      gives each number of the record one name (labels.py)

Answering a question:
    past.py          the records of a run's steps, and a number's formula (expressions.py)
    names.py         from a name such as e[3]@5 to its number, and back
    matching.py      which numbers the working shows
    inquiry.py       the questions, and their answers (explanation.py)

For the screen:
    listing.py       the lines of source that ran, for the code view
    values.py        their values, in a few characters
"""
