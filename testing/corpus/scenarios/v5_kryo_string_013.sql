-- about: Kryo delete blocks with Java strings as ordering values: lower, equal and higher than the row, a delete by key alone, and inserts after deletes.
-- writer: java-client 0.13.1
-- tags: kryo, deletes, event-time
-- reader: 0.13.1 avro
-- note: A delete beats a base row, and a later row replaces a delete, whatever their ordering values. 1.2.0 keeps k4 and drops k3.
!options hoodie.table.recordkey.fields=id hoodie.table.precombine.field=ts hoodie.payload.ordering.field=ts hoodie.table.partition.fields=part;
!fields {"name": "id", "type": "string"}, {"name": "state", "type": "string"}, {"name": "ts", "type": {"type": "string", "avro.java.string": "String"}}, {"name": "part", "type": "string"}, {"name": "_hoodie_is_deleted", "type": "boolean"};
!write insert ["k1", "base", "bb", "north", false], ["k2", "base", "bb", "north", false], ["k3", "base", "bb", "north", false], ["k4", "base", "bb", "north", false], ["k5", "base", "bb", "north", false], ["k6", "base", "bb", "north", false], ["7", "base", "bb", "north", false], ["ké8", "base", "bb", "north", false], ["k9", "base", "bb", "s", false], ["k10", "base", "bb", "s", false];
!write upsert ["k6", "newer", "dddd", "north", false], ["k1", "tied", "bb", "north", false];
!write upsert ["k1", "lower", "a", "north", true], ["k2", "equal", "bb", "north", true], ["k3", "higher", "cé", "north", true], ["k4", "lower", "a", "north", true], ["k5", "higher", "cé", "north", true], ["k6", "between", "cé", "north", true], ["ké8", "higher", "dddd", "north", true], ["k9", "higher", "cé", "s", true];
!write delete ["7", "", "a", "north", false];
!write upsert ["k5", "again", "dddd", "north", false], ["k3", "older-than-delete", "bb", "north", false];
