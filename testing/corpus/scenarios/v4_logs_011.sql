-- about: Table version 4: updates, deletes and an insert after a delete in the logs of two partitions.
-- writer: java-client 0.11.1
-- tags: kryo, deletes, event-time
!options hoodie.table.recordkey.fields=id hoodie.table.precombine.field=ts hoodie.payload.ordering.field=ts hoodie.table.partition.fields=part;
!fields {"name": "id", "type": "string"}, {"name": "state", "type": "string"}, {"name": "ts", "type": "long"}, {"name": "part", "type": "string"};
!write insert ["k1", "base", 100, "north"], ["k2", "base", 100, "north"], ["k3", "base", 100, "north"], ["k4", "base", 100, "north"], ["k5", "base", 100, "south"], ["k6", "base", 100, "south"];
!write upsert ["k1", "newer", 200, "north"], ["k2", "stale", 50, "north"], ["k5", "newer", 200, "south"];
!write delete ["k3", "", 300, "north"], ["k4", "", 300, "north"], ["k6", "", 300, "south"];
!write upsert ["k4", "again", 400, "north"];
