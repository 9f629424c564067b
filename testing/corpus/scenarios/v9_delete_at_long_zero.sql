-- about: Deletes ordered at long 0, which is an ordinary value, against positive, zero and negative rows in the base file and in a log.
-- writer: 1.2.0
-- tags: event-time, deletes
!options hoodie.datasource.write.table.type=MERGE_ON_READ hoodie.compact.inline=false hoodie.parquet.small.file.limit=0 hoodie.metadata.enable=false;
!options hoodie.datasource.write.recordkey.field=id hoodie.datasource.write.precombine.field=ts hoodie.write.record.merge.mode=EVENT_TIME_ORDERING;
!columns id INT, state STRING, ts BIGINT, _hoodie_is_deleted BOOLEAN;
!write insert VALUES (1, 'positive', 5, false), (2, 'zero', 0, false), (3, 'negative', -5, false), (4, 'base', -9, false), (5, 'base', -9, false), (6, 'base', -9, false), (7, 'base', -9, false);
!write upsert VALUES (4, 'positive-log', 5, false), (5, 'negative-log', -5, false);
!write upsert SELECT int(id) id, 'delete' state, 0L ts, true _hoodie_is_deleted FROM range(1, 8);
!write upsert VALUES (6, 'older-than-delete', -1, false), (7, 'tied-with-delete', 0, false);
