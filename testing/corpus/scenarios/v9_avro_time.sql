-- about: Times of day in milliseconds and microseconds, in a base file and a log.
-- writer: java-client 1.2.0
-- reader: 1.2.0 avro
-- note: Spark 3 has no type for a time of day, and fails on the base file.
-- tags: types, time
!options hoodie.table.recordkey.fields=id hoodie.table.precombine.field=ts hoodie.payload.ordering.field=ts;
!fields {"name": "id", "type": "int"}, {"name": "state", "type": "string"}, {"name": "ts", "type": "long"},
  {"name": "opens", "type": ["null", {"type": "int", "logicalType": "time-millis"}], "default": null},
  {"name": "closes", "type": ["null", {"type": "long", "logicalType": "time-micros"}], "default": null};
!write insert [1, "base", 1, 3723004, 86399999999], [2, "base", 1, null, null], [3, "base", 1, 0, 0];
!write upsert [3, "log", 2, 86399999, 3723000004];
