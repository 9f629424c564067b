-- about: Kryo delete blocks with long ordering values: lower, equal and higher than the row, a delete by key alone, and inserts after deletes.
-- writer: java-client 0.13.1
-- tags: kryo, deletes, event-time
-- reader: 0.13.1 avro
-- note: A delete beats a base row, and a later row replaces a delete, whatever their ordering values. 1.2.0 keeps k4 and drops k3.
!options hoodie.table.recordkey.fields=id hoodie.table.precombine.field=ts hoodie.payload.ordering.field=ts hoodie.table.partition.fields=part;
!fields {"name": "id", "type": "string"}, {"name": "state", "type": "string"}, {"name": "ts", "type": "long"}, {"name": "part", "type": "string"}, {"name": "_hoodie_is_deleted", "type": "boolean"};
!write insert ["k1", "base", 100, "north", false], ["k2", "base", 100, "north", false], ["k3", "base", 100, "north", false], ["k4", "base", 100, "north", false], ["k5", "base", 100, "north", false], ["k6", "base", 100, "north", false], ["7", "base", 100, "north", false], ["ké8", "base", 100, "north", false], ["k9", "base", 100, "s", false], ["k10", "base", 100, "s", false];
!write upsert ["k6", "newer", 9223372036854775807, "north", false], ["k1", "tied", 100, "north", false];
!write upsert ["k1", "lower", -50, "north", true], ["k2", "equal", 100, "north", true], ["k3", "higher", 20000000000, "north", true], ["k4", "lower", -50, "north", true], ["k5", "higher", 20000000000, "north", true], ["k6", "between", 20000000000, "north", true], ["ké8", "higher", 9223372036854775807, "north", true], ["k9", "higher", 20000000000, "s", true];
!write delete ["7", "", -50, "north", false];
!write upsert ["k5", "again", 9223372036854775807, "north", false], ["k3", "older-than-delete", 100, "north", false];
