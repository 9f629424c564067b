-- about: Required columns with defaults, added after a base file and a log were written.
-- writer: java-client 1.2.0
-- reader: 1.2.0 avro
-- note: The Spark reader throws a NullPointerException on base rows that lack a required column.
-- tags: evolution, defaults
!options hoodie.table.recordkey.fields=id hoodie.table.precombine.field=ts hoodie.payload.ordering.field=ts hoodie.table.partition.fields=part;
!fields {"name": "id", "type": "int"}, {"name": "state", "type": "string"}, {"name": "ts", "type": "long"}, {"name": "part", "type": "string"};
!write insert [1, "base", 1, "busy"], [2, "base", 1, "busy"], [3, "base", 1, "busy"], [4, "base-alone", 1, "still"];
!write upsert [2, "old-log", 2, "busy"];
!fields {"name": "id", "type": "int"}, {"name": "state", "type": "string"}, {"name": "ts", "type": "long"}, {"name": "part", "type": "string"},
  {"name": "colour", "type": "string", "default": "grey"}, {"name": "size", "type": "int", "default": 7};
!write upsert [3, "new-log", 3, "busy", "red", 9];
