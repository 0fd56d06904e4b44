"""Tiny files are joined before they are read. However they were written, the rows are the same."""

import datetime
import decimal
import random
import uuid

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyiceberg.io.pyarrow import schema_to_pyarrow

from support.upkeep import Kept

COLUMNS = pa.schema(
    {
        "id": pa.int64(),
        "name": pa.string(),
        "price": pa.decimal128(20, 2),
        "at": pa.timestamp("us", "UTC"),
        "tags": pa.list_(pa.string()),
        "place": pa.struct({"x": pa.float64(), "known": pa.bool_()}),
        "counts": pa.map_(pa.string(), pa.int32()),
    }
)
WAYS = {
    "compression": ["none", "snappy", "gzip", "zstd"],
    "use_dictionary": [True, False],
    "row_group_size": [3, 1000],
    "data_page_size": [16, 2**20],
    "write_batch_size": [2, 1024],
    "data_page_version": ["1.0", "2.0"],
    "write_statistics": [True, ["id"]],
    "write_page_index": [True, False],
    "write_page_checksum": [True, False],
}


def random_row(dice, number):
    row = {
        "name": dice.choice(["", "ä", dice.randbytes(9).hex()]),
        "price": decimal.Decimal(dice.randrange(-(10**19), 10**19)) / 100,
        "at": datetime.datetime.fromtimestamp(dice.randrange(2**31), datetime.UTC),
        "tags": dice.choices(["a", "b", None], k=dice.randrange(3)),
        "place": {"x": dice.random(), "known": dice.choice([True, False, None])},
        "counts": [(key, dice.randrange(9)) for key in "ab"[: dice.randrange(3)]],
    }
    return {"id": number} | {key: value for key, value in row.items() if dice.random() < 0.8}


def write_file(kept, table, rows, **ways):
    file = kept.folder / "data" / f"{uuid.uuid4()}.parquet"
    file.parent.mkdir(exist_ok=True)
    pq.write_table(pa.Table.from_pylist(rows, schema_to_pyarrow(table.schema())), file, **ways)
    return file


def add(table, files):
    table.add_files([f"file://{file}" for file in files], check_duplicate_files=False)


def rows_in(kept):
    return kept.load().scan().to_arrow().sort_by("id").to_pylist()


def test_files_of_every_encoding_and_two_schemas_keep_their_rows(lake, seed):
    kept, dice = Kept(lake), random.Random(seed)
    table = lake.catalog.create_table(kept.name, COLUMNS)
    for first, old_name, new_name in [(0, "name", "title"), (1000, "at", "name")]:
        files = []
        for start in range(first, first + 1000, 25):
            rows = [random_row(dice, start + n) for n in range(dice.randrange(1, 25))]
            ways = {name: dice.choice(choices) for name, choices in WAYS.items()}
            files.append(write_file(kept, table, rows, **ways))
        add(table, files)
        with table.update_schema() as update:
            update.rename_column(old_name, new_name)
    before = rows_in(kept)
    assert kept.run("compact")["new-files"] == 1
    assert rows_in(kept) == before


def test_many_tiny_files_and_a_large_one_among_them_keep_their_rows(lake):
    kept, dice = Kept(lake), random.Random(0)
    table = lake.catalog.create_table(kept.name, COLUMNS)
    sizes = [20_000] * 150 + [300_000] + [20_000] * 150
    rows = [{"id": n, "name": dice.randbytes(size // 2).hex()} for n, size in enumerate(sizes)]
    add(table, [write_file(kept, table, [row], compression="none") for row in rows])
    assert kept.run("compact")["new-files"] == 1
    assert [{"id": row["id"], "name": row["name"]} for row in rows_in(kept)] == rows


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:4] + b"\xff" * 40 + data[44:], lambda data: data[:-9]],
    ids=["pages", "end"],
)
def test_a_damaged_file_changes_nothing(lake, damage):
    kept = Kept.create(lake, appends=4)
    victim = sorted(kept.files(".parquet"))[1]
    victim.write_bytes(damage(victim.read_bytes()))
    files = kept.files()
    assert victim.name in kept.refusal("compact")
    assert kept.files() == files
