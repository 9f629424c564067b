-- about: An ordered delete, a compaction that forgets it, then an insert that is older than the delete.
-- writer: 1.2.0
-- tags: event-time, deletes, compaction
-- note: The insert would lose to the delete, as it does while the compaction is pending. Once that completes, id 1 is back.
!options hoodie.datasource.write.table.type=MERGE_ON_READ hoodie.compact.inline=false hoodie.parquet.small.file.limit=0 hoodie.metadata.enable=false;
!options hoodie.datasource.write.recordkey.field=id hoodie.datasource.write.precombine.field=ts hoodie.write.record.merge.mode=EVENT_TIME_ORDERING;
!options hoodie.index.type=BUCKET hoodie.bucket.index.num.buckets=1;
!columns id INT, name STRING, ts BIGINT, _hoodie_is_deleted BOOLEAN;
!write upsert VALUES (1, 'first', 100, false), (2, 'first', 100, false);
!options hoodie.compact.inline=true hoodie.compact.inline.max.delta.commits=1;
!write upsert VALUES (1, 'deleted', 300, true);
!options hoodie.compact.inline=false;
!write upsert VALUES (1, 'stale', 200, false);
