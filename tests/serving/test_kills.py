"""A few of the kills of benchmarks/kills.py, whose checks raise."""

import pytest

from benchmarks.kills import TASKS, Trials

MOMENTS = {"before", "between", "after", "in a fit"}


@pytest.mark.parametrize("task", TASKS)
def test_a_killed_command_loses_nothing_and_can_be_run_again(task, tmp_path):
    assert Trials(tmp_path).kill(task, seed=0) in MOMENTS


def test_so_it_is_on_a_server(tmp_path, stand_in_server):
    assert Trials(tmp_path, stand_in_server.url).kill("replace", seed=1) in MOMENTS


def test_a_removal_that_was_killed_before_its_refit_is_finished_by_the_same_command(cli, address, small):
    small.remove(author="Reagan")
    assert small.info().stale
    assert (
        "no author" in cli("remove", "--author", "Reagan", "--server", address, "--corpus", small.corpus, status=1).err
    )
    assert not small.info().stale
