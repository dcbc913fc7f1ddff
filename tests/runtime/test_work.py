import threading

from taoci.runtime.work import Work


def test_tasks_that_map_tasks_do_not_wait_for_each_other():
    with Work(jobs=2) as work:
        sums = work.map(lambda n: sum(work.map(lambda m: n * m, range(50))), range(20), ahead=8)
        assert list(sums) == [n * 1225 for n in range(20)]


def test_an_idle_thread_helps_a_sole_task():
    both = threading.Barrier(2, timeout=30)
    with Work(jobs=2) as work:
        (arrivals,) = work.map(lambda _: sorted(work.map(lambda _: both.wait(), range(2))), [None])
    assert arrivals == [0, 1]
