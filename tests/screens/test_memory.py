from tests.support import opened


async def test_the_curve_runs_on_past_a_short_sentence():
    async with opened("memory", input="Ada fed [b]goats", at=2) as student:
        assert "Ada [fed] [b]goats" in student.text
        assert "words read" in student.text
        await student.press("right")
        assert "repeated after 3" in student.text


async def test_the_first_word_stays_in_view_beside_the_latest():
    async with opened("memory", at=41) as student:
        await student.press("v")
        assert "1 Gauss" in student.words
        assert "41►out 0.980" in student.words
