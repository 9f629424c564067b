-- about: Avro types that Spark never writes: enum, fixed and uuid, in a base file and a log.
-- writer: java-client 1.2.0
-- tags: types
!options hoodie.table.recordkey.fields=id hoodie.table.precombine.field=ts hoodie.payload.ordering.field=ts;
!fields {"name": "id", "type": "int"}, {"name": "state", "type": "string"}, {"name": "ts", "type": "long"},
  {"name": "suit", "type": {"type": "enum", "name": "suit", "symbols": ["SPADES", "HEARTS", "CLUBS"]}},
  {"name": "digest", "type": ["null", {"type": "fixed", "name": "digest", "size": 4}], "default": null},
  {"name": "token", "type": ["null", {"type": "string", "logicalType": "uuid"}], "default": null};
!write insert [1, "base", 1, "SPADES", "ab\u0000\u00ff", "123e4567-e89b-12d3-a456-426614174000"], [2, "base", 1, "HEARTS", null, null], [3, "base", 1, "CLUBS", "wxyz", null], [4, "base", 1, "CLUBS", "wxyz", null];
!write upsert [3, "log", 2, "HEARTS", "\u0080\u0001cd", "ffffffff-0000-4000-8000-000000000001"], [4, "log", 2, "SPADES", null, null];
