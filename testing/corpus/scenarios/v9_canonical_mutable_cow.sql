-- about: The settings of a validated mutable copy-on-write Flink sink, written by Hudi's Java client: event time on a millisecond timestamp, late updates and full-row deletes.
-- writer: java-client 1.2.0
-- tags: event-time, deletes
-- reads: as_of
!options hoodie.table.recordkey.fields=id hoodie.table.partition.fields=sea hoodie.table.precombine.field=seen hoodie.payload.ordering.field=seen hoodie.record.merge.mode=EVENT_TIME_ORDERING hoodie.write.record.merge.mode=EVENT_TIME_ORDERING;
!options hoodie.table.type=COPY_ON_WRITE;
!fields {"name": "id", "type": "int"}, {"name": "state", "type": "string"}, {"name": "seen", "type": {"type": "long", "logicalType": "timestamp-millis"}}, {"name": "sea", "type": "string"};
!write insert [1, "first", 1709294400500, "north"], [2, "first", 1709294400500, "north"], [3, "first", 1709294400500, "north"], [4, "first", 1709294400500, "north"], [5, "first", 1709294400500, "north"], [6, "first", 1709294400500, "north"], [7, "first", 1709294400500, "north"], [8, "first", 1709294400500, "north"], [11, "first", 1709294400500, "south"], [12, "first", 1709294400500, "south"], [13, "first", 1709294400500, "south"];
!write changes [1, "newer", 1709294400501, "north", "U"], [2, "late", 1709294400499, "north", "U"], [3, "tied", 1709294400500, "north", "U"], [11, "newer", 1709294400900, "south", "U"];
!write changes [4, "deleted", 1709294400501, "north", "D"], [5, "late-delete", 1709294400499, "north", "D"], [6, "tied-delete", 1709294400500, "north", "D"], [12, "deleted", 1709294400600, "south", "D"];
!write changes [4, "again", 1709294400502, "north", "I"], [9, "inserted", 1709294400100, "north", "I"], [11, "late", 1709294400899, "south", "U"];
!write changes [1, "late-delete", 1709294400500, "north", "D"], [7, "newer", 1709294400700, "north", "U"];
!write changes [7, "late", 1709294400699, "north", "U"], [8, "newer", 1709294400800, "north", "U"], [9, "deleted", 1709294400101, "north", "D"], [11, "late-delete", 1709294400899, "south", "D"], [14, "inserted", 1709294400100, "south", "I"];
!write changes [8, "late", 1709294400799, "north", "U"], [3, "deleted", 1709294400500, "north", "D"], [2, "newer", 1709294400501, "north", "U"], [13, "late", 1709294400499, "south", "U"];
