-- about: A rolled back write is older than the active timeline, so only the rollback block tells its blocks from archived ones.
-- writer: 0.15.0
-- tags: failed-write, archive, event-time
!options hoodie.datasource.write.table.type=MERGE_ON_READ hoodie.compact.inline=false hoodie.parquet.small.file.limit=0 hoodie.metadata.enable=false;
!options hoodie.datasource.write.recordkey.field=id hoodie.datasource.write.precombine.field=ts hoodie.datasource.write.payload.class=org.apache.hudi.common.model.DefaultHoodieRecordPayload;
!options hoodie.rollback.using.markers=false hoodie.keep.min.commits=2 hoodie.keep.max.commits=3 hoodie.cleaner.commits.retained=1 hoodie.commits.archival.batch=1 hoodie.compact.inline.max.delta.commits=1;
!columns id INT, tool STRING, ts BIGINT;
!write insert VALUES (1, 'awl', 10), (2, 'saw', 10), (3, 'file', 10), (4, 'vice', 10);
!write upsert VALUES (1, 'ROLLED-BACK', 90), (2, 'ROLLED-BACK', 90);
!shell rm .hoodie/${commit:2}.deltacommit;
!write upsert VALUES (2, 'saw-in-archived-log', 20);
!write upsert VALUES (3, 'file-1', 30);
!write upsert VALUES (3, 'file-2', 40);
!write upsert VALUES (3, 'file-3', 50);
