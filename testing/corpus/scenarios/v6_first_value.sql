-- about: FirstValueAvroPayload: newer, tied and stale updates against base rows and log records, and deletes.
-- writer: 0.15.0
-- tags: payload, deletes
-- note: The class is gone from 1.1 on, so only 0.15.0 gives the snapshot.
!options hoodie.datasource.write.table.type=MERGE_ON_READ hoodie.compact.inline=false hoodie.parquet.small.file.limit=0 hoodie.metadata.enable=false;
!options hoodie.datasource.write.recordkey.field=id hoodie.datasource.write.precombine.field=ts hoodie.datasource.write.payload.class=org.apache.hudi.common.model.FirstValueAvroPayload;
!columns id INT, state STRING, ts BIGINT, _hoodie_is_deleted BOOLEAN;
!write insert SELECT int(id) id, 'base' state, 100L ts, false _hoodie_is_deleted FROM range(1, 11);
!write upsert VALUES (1, 'newer', 200, false), (2, 'tied', 100, false), (3, 'stale', 50, false), (4, 'first', 200, false), (5, 'first', 200, false), (6, 'first', 200, false), (7, 'newer-delete', 200, true), (9, 'newer-delete', 200, true);
!write upsert VALUES (4, 'tied-second', 200, false), (5, 'stale-second', 150, false), (6, 'newer-second', 300, false), (9, 'again', 300, false);
!write delete VALUES (8, '', 100, false);
