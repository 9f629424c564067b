-- about: The newest instant is a compaction whose schema lacks a column, added by a write that began before it and completed after it.
-- writer: 1.1.1
-- trust: 1.1.1
-- note: 1.2.0 takes the compaction's schema, and so hides a committed column until the next write.
-- tags: concurrency, compaction, evolution, commit-time
!options hoodie.datasource.write.table.type=MERGE_ON_READ hoodie.compact.inline=false hoodie.parquet.small.file.limit=0 hoodie.metadata.enable=false;
!options hoodie.datasource.write.recordkey.field=id hoodie.write.record.merge.mode=COMMIT_TIME_ORDERING hoodie.index.type=BUCKET hoodie.bucket.index.num.buckets=1 hoodie.cleaner.policy.failed.writes=LAZY hoodie.clean.automatic=false;
!options hoodie.table.type=MERGE_ON_READ hoodie.write.concurrency.mode=NON_BLOCKING_CONCURRENCY_CONTROL hoodie.write.lock.provider=org.apache.hudi.client.transaction.lock.InProcessLockProvider hoodie.compact.inline.max.delta.commits=1;
!write upsert SELECT int(id) id, 'first' writer FROM range(1, 5);
!write upsert SELECT int(id) id, 'slow' writer, if(id = 2, NULL, id * 10) added FROM range(1, 3);
!shell mv .hoodie/timeline/${commit:2}_*.deltacommit ../${table}.held;
SET hoodie.metadata.enable = false;
SET hoodie.datasource.write.recordkey.field = id;
SET hoodie.index.type = BUCKET;
SET hoodie.write.concurrency.mode = NON_BLOCKING_CONCURRENCY_CONTROL;
SET hoodie.write.lock.provider = org.apache.hudi.client.transaction.lock.InProcessLockProvider;
SET hoodie.cleaner.policy.failed.writes = LAZY;
SET hoodie.compact.inline.max.delta.commits = 1;
CALL run_compaction(op => 'run', path => '${path}');
!shell mv ../${table}.held $(ls .hoodie/timeline/*.deltacommit.requested | sed -n '2s/.deltacommit.requested//p')_$(date -u +%Y%m%d%H%M%S%3N).deltacommit;
