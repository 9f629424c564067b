-- about: Changelog rows on a table of version 5: _hoodie_operation marks inserts, both halves of updates, and deletes.
-- writer: java-client 0.13.1
-- tags: changelog, event-time, deletes
!options hoodie.table.recordkey.fields=id hoodie.table.precombine.field=ts hoodie.payload.ordering.field=ts hoodie.allow.operation.metadata.field=true;
!fields {"name": "id", "type": "int"}, {"name": "state", "type": "string"}, {"name": "ts", "type": "long"};
!write insert [1, "base", 100], [2, "base", 100], [3, "base", 100], [4, "base", 100], [5, "base", 100];
!write changes [1, "base", 100, "-U"], [1, "updated", 200, "U"], [2, "deleted", 200, "D"], [3, "stale-delete", 50, "D"], [4, "base", 100, "-U"], [8, "inserted", 200, "I"];
