-- about: A user's own merger, which unites arrays, with deletes, new keys in logs and a compaction.
-- writer: 1.2.0
-- reader: 1.2.0
-- reads: as_of
-- tags: merge-class
-- read-options: hoodie.write.record.merge.custom.implementation.classes=io.hudimor.corpus.example.UnionMerger$ForSpark
!options hoodie.datasource.write.table.type=MERGE_ON_READ hoodie.compact.inline=false hoodie.metadata.enable=false hoodie.clean.automatic=false
  hoodie.datasource.write.recordkey.field=id hoodie.datasource.write.precombine.field=ts hoodie.datasource.write.partitionpath.field=part
  hoodie.index.type=BUCKET hoodie.bucket.index.num.buckets=1;
!set hoodie.record.merge.mode=CUSTOM hoodie.write.record.merge.mode=CUSTOM hoodie.record.merge.strategy.id=5f0c7c0e-3f6b-4c53-9a55-7a1f0d6b2e11 hoodie.write.record.merge.strategy.id=5f0c7c0e-3f6b-4c53-9a55-7a1f0d6b2e11
  hoodie.write.record.merge.custom.implementation.classes=io.hudimor.corpus.example.UnionMerger$ForSpark;
CREATE OR REPLACE TEMPORARY VIEW versions AS SELECT int(id) id, ts, IF(id % 2 = 0, 'even', 'odd') part, id * ts hits, string(ts) trail, array(concat('t', ts % 3), 'all') tags,
  CAST(id / -8 AS decimal(20, 3)) price, date_add(DATE '2024-01-01', int(ts)) day, timestamp_micros(id * 1000001) seen, float(id / 4) ratio, IF(id = 3, NULL, id > 2) flag,
  map('k', double(ts)) scores, named_struct('x', id, 'note', IF(id = 1, NULL, 'n')) place, binary('b') bytes
  FROM range(1, 10), (SELECT id ts FROM range(1, 10));
!write upsert SELECT * FROM versions WHERE ts = 1 AND id <= 6;
!write upsert SELECT * FROM versions WHERE ts = 3 AND id IN (1, 2, 3, 4, 7, 8);
!write upsert SELECT * FROM versions WHERE ts = 2 AND id IN (1, 2, 7);
!write delete SELECT * FROM versions WHERE (ts = 4 AND id IN (3, 5, 8)) OR (ts = 1 AND id = 4);
!write upsert SELECT * FROM versions WHERE ts = 5 AND id IN (1, 3, 9);
!options hoodie.compact.inline=true hoodie.compact.inline.max.delta.commits=1;
!write upsert SELECT * FROM versions WHERE ts = 6 AND id IN (2, 9);
!options hoodie.compact.inline=false;
!write upsert SELECT * FROM versions WHERE ts = 7 AND id IN (1, 5, 6);
