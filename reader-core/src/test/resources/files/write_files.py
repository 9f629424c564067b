"""Writes the handmade Lance and variant files of this folder, with Lance's and Arrow's own writers: pylance 0.38 and pyarrow."""
import datetime
import decimal
import json
import os

import pyarrow as pa
import pyarrow.parquet as pq
from lance.file import LanceFileWriter

ROWS = 300


def lance(name, table, version="2.0", footer=()):
    # So small a buffer gives each column several pages, which end at other rows than its neighbours'.
    with LanceFileWriter(os.path.abspath(name), table.schema, version=version, data_cache_bytes=2000) as writer:
        for batch in table.to_batches(max_chunksize=37):
            writer.write_batch(batch)
        for key, value in dict(footer).items():
            writer.add_schema_metadata(key, value)


def column(kind, value):
    return pa.array([value(n) for n in range(ROWS)], kind)


lance("pages.lance", pa.table({
    "n": column(pa.int64(), lambda n: None if n % 7 == 0 or 100 <= n < 200 else n),
    "flag": column(pa.bool_(), lambda n: None if n % 5 == 0 else n % 3 == 0),
    "text": column(pa.string(), lambda n: None if n % 11 == 0 else "t" * (n % 4) + str(n)),
    "lists": column(pa.list_(pa.list_(pa.int32())), lambda n: None if n % 6 == 0 else [[n] * k for k in range(n % 4)]),
    "pair": column(pa.struct([("left", pa.int32()), ("right", pa.string())]), lambda n: {"left": n, "right": str(-n)}),
    "vector": column(pa.list_(pa.float32(), 2), lambda n: None if n % 9 == 0 else [n, 0.5]),
}))
lance("version-2.1.lance", pa.table({"n": [1]}), version="2.1")
lance("compressed.lance", pa.table([["a" * 50] * 3], pa.schema([pa.field("text", pa.string(), metadata={"lance-encoding:compression": "zstd"})])))

KEY = "_hoodie_record_key"
SCHEMA = json.dumps({"type": "record", "name": "row", "fields": [{"name": KEY, "type": ["null", "string"]}, {"name": "n", "type": ["null", "long"]}]})
lance("base.lance", pa.table({KEY: ["a", "b", "c"], "n": [1, 2, 3]}))
lance("native-data.lance", pa.table({KEY: ["d", "b"], "n": [40, 20]}), footer={"hudi.log.format.metadata": json.dumps({"VERSION": "2", "SCHEMA": SCHEMA})})
lance("native-deletes.lance", pa.table({KEY: ["c"]}), footer={"hudi.log.format.VERSION": "2", "hudi.log.format.SCHEMA": SCHEMA})


def shredded(typed):
    return pa.struct([("value", pa.binary()), ("typed_value", typed)])


def typed(value):
    return {"typed_value": value}


# The dictionary has the names day, extra, id, price and tags.
NAMES = bytes([0x11, 5, 0, 3, 8, 10, 15, 19]) + b"dayextraidpricetags"
NULL, TRUE, TEXT = bytes([0]), bytes([4]), bytes([3 << 2 | 1]) + b"n/a"
EXTRA = bytes([2, 1, 1, 0, 1]) + TRUE
EVENT = pa.struct([("id", shredded(pa.int64())), ("price", shredded(pa.decimal128(5, 2))), ("day", shredded(pa.date32())), ("tags", shredded(pa.list_(shredded(pa.string()))))])
MISSING = {"id": {}, "price": {}, "day": {}, "tags": {}}
events = [
    typed({"id": typed(1), "price": typed(decimal.Decimal("-1.50")), "day": typed(datetime.date(2024, 1, 5)), "tags": typed([typed("a"), {"value": NULL}, {"value": TRUE}])}),
    {"value": EXTRA, "typed_value": {**MISSING, "id": {"value": TEXT}}},
    typed({**MISSING, "price": {"value": NULL}, "tags": typed([])}),
    typed(MISSING),
    {"value": TEXT},
    {},
    None,
]
pq.write_table(pa.table({"event": pa.array([row if row is None else {"metadata": NAMES, **row} for row in events], pa.struct([("metadata", pa.binary()), *shredded(EVENT)]))}), "shredded.parquet")
