-- about: A variant column in a base file and a log, holding 42, null, {"a": true} and "hi".
-- writer: java-client 1.2.0
-- reader: 1.2.0 avro
-- note: Spark 3 cannot read the type, so Hudi's Java reader gives the stored bytes, and Apache Parquet decodes them.
-- tags: types, variant
!options hoodie.table.recordkey.fields=id hoodie.table.precombine.field=ts hoodie.payload.ordering.field=ts;
!fields {"name": "id", "type": "int"}, {"name": "state", "type": "string"}, {"name": "ts", "type": "long"},
  {"name": "payload", "type": ["null", {"type": "record", "name": "variant", "logicalType": "variant", "fields": [{"name": "metadata", "type": "bytes"}, {"name": "value", "type": "bytes"}]}], "default": null};
!write insert [1, "base", 1, ["\u0001\u0000\u0000", "\u000c*"]], [2, "base", 1, null], [3, "base", 1, null], [4, "base", 1, null];
!write upsert [3, "log", 2, ["\u0001\u0001\u0000\u0001a", "\u0002\u0001\u0000\u0000\u0001\u0004"]], [4, "log", 2, ["\u0001\u0000\u0000", "\thi"]];
