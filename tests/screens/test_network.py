import pytest

from mltui.screens import screen_for
from tests.support import opened


def picture(student):
    return "\n".join(row[6:44] for row in student.text.split("\n")[2:11])


async def test_wrong_points_are_capitals_until_they_are_learned():
    async with opened("network") as student:
        assert {"O", "X"} & set(picture(student))
    async with opened("network", at=200) as student:
        marks = sorted(mark for mark in picture(student) if mark.isalpha())
        assert marks == ["o", "o", "x", "x"]
        assert "░x░" in picture(student)
        assert " o " in picture(student)


@pytest.mark.parametrize(
    "rows",
    [
        "size,kind\n1,[b]\n2,[b]\n5,big",
        "a,b,c,kind\n1,2,3,p\n1,5,1,q\n1,0,2,r\n1,9,9,s",
    ],
    ids=["one feature", "three features and four classes"],
)
async def test_every_view_draws_a_students_table(rows):
    async with opened("network", rows=rows, hidden="3,3,3,3,3,3", at=2) as student:
        for _ in screen_for("network").views:
            await student.press("v")
        assert "wrong" in student.text
        assert "[b]" in student.text or "others at their means" in student.text
