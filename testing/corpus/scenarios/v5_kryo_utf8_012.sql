-- about: Kryo delete blocks with Avro's Utf8 as ordering values: higher than a base row, lower and higher than a log record, and by key alone.
-- writer: java-client 0.12.3
-- tags: kryo, deletes, event-time
-- reader: 0.12.3 avro
-- note: 1.2.0 cannot decode these blocks. The history avoids stale deletes of base rows and stale inserts after deletes, where 0.x and 1.x differ.
!options hoodie.table.recordkey.fields=id hoodie.table.precombine.field=ts hoodie.payload.ordering.field=ts hoodie.table.partition.fields=part;
!fields {"name": "id", "type": "string"}, {"name": "state", "type": "string"}, {"name": "ts", "type": "string"}, {"name": "part", "type": "string"}, {"name": "_hoodie_is_deleted", "type": "boolean"};
!write insert ["k1", "base", "bb", "north", false], ["k2", "base", "bb", "north", false], ["k3", "base", "bb", "north", false], ["k4", "base", "bb", "north", false], ["k5", "base", "bb", "north", false], ["k6", "base", "bb", "north", false], ["7", "base", "bb", "north", false], ["ké8", "base", "bb", "north", false], ["k9", "base", "bb", "s", false], ["k10", "base", "bb", "s", false];
!write upsert ["k6", "newer", "dddd", "north", false], ["k1", "tied", "bb", "north", false];
!write upsert ["k1", "lower", "a", "north", true], ["k2", "equal", "bb", "north", true], ["k3", "higher", "cé", "north", true], ["k5", "higher", "cé", "north", true], ["k6", "between", "cé", "north", true], ["ké8", "higher", "dddd", "north", true], ["k9", "higher", "cé", "s", true];
!write delete ["7", "", "a", "north", false];
!write upsert ["k5", "again", "dddd", "north", false];
