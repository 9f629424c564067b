-- about: ReverseOrderHoodieRecordPayload, where the lower value wins: lower, tied and higher updates against base rows and log records, and deletes.
-- writer: 1.2.0
-- tags: payload, deletes
!options hoodie.datasource.write.table.type=MERGE_ON_READ hoodie.compact.inline=false hoodie.parquet.small.file.limit=0 hoodie.metadata.enable=false;
!options hoodie.datasource.write.recordkey.field=id hoodie.datasource.write.precombine.field=ts hoodie.write.record.merge.mode=CUSTOM hoodie.datasource.write.payload.class=org.apache.hudi.common.model.ReverseOrderHoodieRecordPayload;
!columns id INT, state STRING, ts BIGINT, _hoodie_is_deleted BOOLEAN;
!write insert SELECT int(id) id, 'base' state, 100L ts, false _hoodie_is_deleted FROM range(1, 12);
!write upsert VALUES (1, 'higher', 200, false), (2, 'tied', 100, false), (3, 'lower', 50, false), (4, 'first', 50, false), (5, 'first', 50, false), (6, 'first', 50, false), (7, 'higher-delete', 200, true), (9, 'lower-delete', 50, true), (10, 'lower-delete', 50, true);
!write upsert VALUES (4, 'tied-second', 50, false), (5, 'higher-second', 70, false), (6, 'lower-second', 30, false), (10, 'again', 20, false);
!write delete VALUES (8, '', 100, false);
