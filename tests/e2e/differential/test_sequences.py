"""Seeded random histories give the same outcomes and metadata in both servers."""

import random

import pytest

from differential.random_tables import TableCommit, random_table
from differential.random_views import ViewCommit, random_view
from differential.twins import Twins
from support import bodies

STEPS = 40


def until_accepted(attempt):
    assert any(attempt() for _ in range(STEPS))


def walk(twins, make_body):
    accepted = [twins.commit(make_body()) for _ in range(STEPS)]
    assert sum(accepted) > STEPS // 4, "the sequence exercises too little"


@pytest.mark.parametrize("version", [1, 2, 3])
def test_table(namespace, reference, folder, version, seed):
    rng = random.Random(f"table {version} {seed}")
    twins = Twins(namespace.table("t"), reference.table("t"))
    staged = {"stage-create": seed % 3 == 0}

    def next_commit():
        return TableCommit(rng, twins.metadata, folder)

    until_accepted(lambda: twins.create_table(random_table(rng, version, folder) | staged))
    if staged["stage-create"]:
        until_accepted(
            lambda: twins.commit(bodies.finish_staged(twins.metadata, *next_commit().move_append()))
        )
    walk(twins, lambda: next_commit().body(favourite=TableCommit.move_append))


def test_view(namespace, reference, folder, seed):
    rng = random.Random(f"view {seed}")
    twins = Twins(namespace.view("v"), reference.view("v"))
    until_accepted(lambda: twins.create_view(random_view(rng, folder)))
    walk(twins, lambda: ViewCommit(rng, twins.metadata, folder).body(ViewCommit.move_replace))
