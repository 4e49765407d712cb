import pytest

from mltui.control import courtesy
from mltui.control.courtesy import Courtesy, Turn


class Server:
    """A clock and a processor that move only when told to."""

    def __init__(self):
        self.now = self.cpu = 0.0
        self.courtesy = Courtesy(lambda: self.now, lambda: self.cpu)

    def work(self, seconds, stretch):
        """Work in pieces that take `stretch` times their due. Returns the part spent resting."""
        began, rested = self.now, 0.0
        for _ in range(round(seconds / 0.01)):
            self.courtesy.begin_piece()
            self.cpu += 0.01
            self.now += 0.01 * stretch
            rest = self.courtesy.end_piece()
            self.now, rested = self.now + rest, rested + rest
        return rested / (self.now - began)


def test_a_student_alone_never_rests():
    server = Server()
    assert server.work(5, stretch=1.05) == 0
    assert not server.courtesy.busy


def test_one_hiccup_costs_next_to_nothing():
    server = Server()
    server.work(1, stretch=1)
    server.work(0.01, stretch=3)
    assert server.work(1, stretch=1) < 0.05


def test_long_work_mostly_rests_on_a_busy_server_and_recovers_afterwards():
    server = Server()
    server.work(0.5, stretch=2.5)
    assert server.work(0.5, stretch=2.5) > 0.8
    assert server.courtesy.busy
    server.work(0.3, stretch=1)
    assert server.work(1, stretch=1) == 0


def test_a_short_job_is_not_held_back_however_busy_the_server():
    server = Server()
    server.work(1, stretch=4)
    server.courtesy.new_job()
    assert server.work(0.2, stretch=4) == pytest.approx(0)


def test_a_class_that_sets_off_together_gets_no_head_start(monkeypatch):
    monkeypatch.setattr(courtesy, "queue_for_cores", lambda: 58)
    assert Server().work(0.2, stretch=4) > 0.8


@pytest.mark.parametrize(("stretch", "put_off"), [(2, True), (1.05, False)])
def test_a_piece_waits_for_a_queue_unless_that_is_of_nice_programs(monkeypatch, stretch, put_off):
    server = Server()
    server.work(1, stretch)
    assert server.courtesy.begin_piece()
    monkeypatch.setattr(courtesy, "queue_for_cores", lambda: 5)
    assert server.courtesy.begin_piece() is not put_off


def test_a_turn_comes_in_the_end_however_long_the_queue(monkeypatch):
    monkeypatch.setattr(courtesy, "queue_for_cores", lambda: 100)
    server, came = Server(), []
    turn = Turn(most_queueing=1, patience=2, clock=lambda: server.now)
    for _ in range(6):
        came.append(turn.has_come())
        server.now += 1
    assert came == [False, False, True, False, False, True]
