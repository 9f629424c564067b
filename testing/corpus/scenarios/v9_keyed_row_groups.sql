-- about: Merging by key on event time into a base file of many row groups and pages: newer, stale and deleted rows in each part of it, and rows that only the logs have.
-- writer: 1.2.0
-- tags: row-groups, event-time, deletes
!options hoodie.datasource.write.table.type=MERGE_ON_READ hoodie.compact.inline=false hoodie.parquet.small.file.limit=0 hoodie.metadata.enable=false;
!options hoodie.datasource.write.recordkey.field=id hoodie.datasource.write.precombine.field=ts hoodie.write.record.merge.mode=EVENT_TIME_ORDERING;
!options hoodie.index.type=BUCKET hoodie.bucket.index.num.buckets=1 hoodie.write.record.positions=false hoodie.parquet.block.size=8192 hoodie.parquet.page.size=256 hoodie.parquet.dictionary.enabled=false;
!write bulk_insert SELECT format_string('k%04d', id) id, int(id) serial, int(id DIV 100) shelf, 100 + id DIV 1000 * 100 ts, false _hoodie_is_deleted FROM range(3000);
!write upsert SELECT format_string('k%04d', id) id, int(-id) serial, 99 shelf, IF(id % 2 = 0, 250L, 50L) ts, id % 5 = 0 _hoodie_is_deleted FROM range(3010) WHERE id % 47 = 0 OR id >= 2998;
!write delete SELECT format_string('k%04d', id) id, 0 serial, 0 shelf, 0L ts, false _hoodie_is_deleted FROM range(3000) WHERE id % 331 = 1 OR id BETWEEN 1190 AND 1310;
