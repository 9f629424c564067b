-- about: Accounts through two compactions, with a cleaner that has removed the first slice. One key is deleted and comes back.
-- writer: 1.2.0
-- tags: compaction, cleaning
!options hoodie.datasource.write.table.type=MERGE_ON_READ hoodie.metadata.enable=false hoodie.compact.inline=true hoodie.compact.inline.max.delta.commits=3 hoodie.clean.commits.retained=5
  hoodie.datasource.write.recordkey.field=id hoodie.datasource.write.precombine.field=ts hoodie.index.type=BUCKET hoodie.bucket.index.num.buckets=1;
!columns id INT, owner STRING, balance DOUBLE, ts BIGINT;
!write upsert VALUES (1, 'ana', 10, 1), (2, 'bo', 20, 1), (3, 'cy', 30, 1);
!write upsert VALUES (1, 'ana', 11, 2);
!write upsert VALUES (4, 'di', 40, 3);
!write upsert VALUES (2, 'bo', 21, 4);
!write upsert VALUES (1, 'ana', 12, 5);
!write upsert VALUES (4, 'di', 41, 6);
!write upsert VALUES (2, 'bo', 22, 7), (5, 'ed', 50, 7);
!write delete VALUES (3, 'cy', 0, 8), (5, 'ed', 0, 8);
!write upsert VALUES (3, 'cyril', 31, 9), (1, 'ana', 13, 9);
!write delete VALUES (4, 'di', 0, 10);
