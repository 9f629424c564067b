-- about: A millisecond timestamp as the ordering field, in updates and in delete blocks, beside a local millisecond timestamp.
-- writer: java-client 1.2.0
-- tags: event-time, deletes, types
!options hoodie.table.recordkey.fields=id hoodie.table.precombine.field=ts hoodie.payload.ordering.field=ts;
!fields {"name": "id", "type": "int"}, {"name": "state", "type": "string"}, {"name": "ts", "type": {"type": "long", "logicalType": "timestamp-millis"}},
  {"name": "local", "type": ["null", {"type": "long", "logicalType": "local-timestamp-millis"}], "default": null}, {"name": "_hoodie_is_deleted", "type": "boolean"};
!write insert [1, "base", 1709294400500, 1709294400501, false], [2, "base", 1709294400500, 1709294400502, false], [3, "base", 1709294400500, 1709294400503, false], [4, "base", 1709294400500, 1709294400504, false], [5, "base", 1709294400500, 1709294400505, false], [6, "base", 1709294400500, 1709294400506, false], [7, "base", -1001, null, false];
!write upsert [1, "newer", 1709294400501, -1, false], [2, "stale", 1709294400499, 0, false], [3, "tied", 1709294400500, null, false], [7, "newer", -1000, 1, false];
!write upsert [4, "stale", 1709294400499, null, true], [5, "newer", 1709294400501, null, true], [6, "tied", 1709294400500, null, true];
