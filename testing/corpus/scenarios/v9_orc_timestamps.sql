-- about: ORC base files with timestamps before and after 1970, one of them the ordering field, and Avro log blocks.
-- note: Hudi writes a fraction of a second before 1970 as negative nanoseconds and cannot read it back, so no base row has one.
-- note: Its ORC writer also loses the milliseconds of a timestamp in microseconds: the file itself holds 03:14:08.000999 for id 2.
-- writer: 1.2.0
-- tags: orc, types, event-time
!options hoodie.datasource.write.table.type=MERGE_ON_READ hoodie.compact.inline=false hoodie.parquet.small.file.limit=0 hoodie.metadata.enable=false;
!options hoodie.datasource.write.recordkey.field=id hoodie.datasource.write.precombine.field=ts hoodie.write.record.merge.mode=EVENT_TIME_ORDERING;
!options hoodie.table.base.file.format=ORC hoodie.base.file.format=ORC;
!columns id INT, state STRING, ts TIMESTAMP, born TIMESTAMP;
!write insert VALUES (1, 'base', '2024-03-01 12:00:00.000500', '1969-12-31 23:59:58'), (2, 'base', '2024-03-01 12:00:00.000500', '2038-01-19 03:14:08.999999'), (3, 'base', '2024-03-01 12:00:00.000500', NULL), (4, 'base', '2024-03-01 12:00:00.000500', '1970-01-01 00:00:00');
!write upsert VALUES (1, 'newer', '2024-03-01 12:00:00.000501', '1950-06-01 01:02:03.000004'), (2, 'stale', '2024-03-01 12:00:00.000499', NULL);
