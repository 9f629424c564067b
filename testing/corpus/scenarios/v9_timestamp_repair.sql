-- about: Millisecond values in files labelled as microseconds or plain longs, under a table schema in milliseconds. The scenario gives the writer the wrong labels itself.
-- writer: java-client 1.2.0
-- tags: evolution, timestamp-repair
!options hoodie.table.recordkey.fields=id hoodie.table.precombine.field=ts hoodie.payload.ordering.field=ts hoodie.table.partition.fields=part;
!fields {"name": "id", "type": "int"}, {"name": "state", "type": "string"}, {"name": "ts", "type": "long"}, {"name": "part", "type": "string"},
  {"name": "seen", "type": ["null", {"type": "long", "logicalType": "timestamp-micros"}], "default": null}, {"name": "local", "type": ["null", "long"], "default": null};
!write insert [1, "base", 1, "busy", 1709294400500, 1709294400500], [2, "base", 1, "busy", null, null], [3, "base", 1, "busy", null, null], [4, "base-alone", 1, "still", 1709294400504, 1709294400504];
!write upsert [2, "mislabelled-log", 2, "busy", 1709294400502, 1709294400502];
!fields {"name": "id", "type": "int"}, {"name": "state", "type": "string"}, {"name": "ts", "type": "long"}, {"name": "part", "type": "string"},
  {"name": "seen", "type": ["null", {"type": "long", "logicalType": "timestamp-millis"}], "default": null}, {"name": "local", "type": ["null", {"type": "long", "logicalType": "local-timestamp-millis"}], "default": null};
!write upsert [3, "right-log", 3, "busy", 1709294400503, 1709294400503];
