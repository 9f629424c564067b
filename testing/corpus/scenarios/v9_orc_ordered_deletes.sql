-- about: ORC base files under event time, with updates and ordered deletes written by one commit.
-- writer: 1.2.0
-- tags: orc, event-time, deletes
!options hoodie.datasource.write.table.type=MERGE_ON_READ hoodie.compact.inline=false hoodie.parquet.small.file.limit=0 hoodie.metadata.enable=false;
!options hoodie.datasource.write.recordkey.field=id hoodie.datasource.write.precombine.field=ts hoodie.write.record.merge.mode=EVENT_TIME_ORDERING;
!options hoodie.table.base.file.format=ORC hoodie.base.file.format=ORC;
!columns id INT, state STRING, ts BIGINT, _hoodie_is_deleted BOOLEAN;
!write insert SELECT int(id) id, 'base' state, 100L ts, false _hoodie_is_deleted FROM range(1, 8);
!write upsert VALUES (1, 'lower', 50, true), (2, 'equal', 100, true), (3, 'higher', 200, true), (4, 'newer', 200, false), (5, 'stale', 50, false);
!write delete VALUES (6, '', 50, false);
