"""What random commits to tables and to views have in common."""

from differential.twins import OWN_UUID
from support import bodies
from support.bodies import update

OTHER_UUID = "11111111-1111-4111-8111-111111111111"
ABSENT_ID = 777

# The reference goes on finding what these removed until the request ends.
LAST_ACTIONS = ("remove-schemas", "remove-partition-specs")


def a_moment_ago():
    """A client's timestamp, which cannot be mistaken for one from a server's clock."""
    return bodies.now_ms() - 2000


class RandomCommit:
    """One commit on `metadata`. Each `move_` method yields updates that belong together.

    Moves keep clear of the deliberate differences, which test_differences.py covers.
    """

    properties: dict[str, list[str]]

    def __init__(self, rng, metadata, folder):
        self.rng = rng
        self.metadata = metadata
        self.folder = folder

    def body(self, favourite):
        names = [name for name in dir(self) if name.startswith("move_")]
        chosen = self.rng.sample(names, self.rng.choice([1, 1, 2, 3]))
        if self.chance(0.4) and favourite.__name__ not in chosen:
            chosen.insert(0, favourite.__name__)
        updates = [each for name in chosen for each in getattr(self, name)()]
        updates.sort(key=lambda each: each["action"] in LAST_ACTIONS)
        return bodies.commit(*updates, requirements=self.requirements())

    def requirements(self):
        raise NotImplementedError

    def chance(self, probability):
        return self.rng.random() < probability

    def usually(self, right, wrong):
        return wrong if self.chance(0.06) else right

    def ids(self, items, key):
        return [item[key] for item in self.metadata.get(items, [])]

    def some_id(self, items, key):
        return self.usually(self.rng.choice(self.ids(items, key) or [ABSENT_ID]), ABSENT_ID)

    def some_uuid(self):
        return self.usually(OWN_UUID, OTHER_UUID)

    def move_set_properties(self):
        names = self.rng.sample(list(self.properties), self.rng.randint(0, 2))
        yield bodies.set_properties({n: self.rng.choice(self.properties[n]) for n in names})

    def move_remove_properties(self):
        names = self.rng.sample(list(self.properties), self.rng.randint(0, 2))
        yield update("remove-properties", removals=names)

    def move_location(self):
        yield update("set-location", location=f"file://{self.folder}/{self.rng.choice('ab')}")
