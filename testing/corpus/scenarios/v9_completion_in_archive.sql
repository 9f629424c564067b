-- about: Two logs are named before a compaction. One was compacted; the other completed later and still counts. Only the archive has their completion times.
-- writer: 1.2.0
-- tags: concurrency, archive, compaction, commit-time
!options hoodie.datasource.write.table.type=MERGE_ON_READ hoodie.compact.inline=false hoodie.parquet.small.file.limit=0 hoodie.metadata.enable=false;
!options hoodie.datasource.write.recordkey.field=id hoodie.write.record.merge.mode=COMMIT_TIME_ORDERING hoodie.index.type=BUCKET hoodie.bucket.index.num.buckets=1 hoodie.cleaner.policy.failed.writes=LAZY hoodie.clean.automatic=false;
!options hoodie.table.type=MERGE_ON_READ hoodie.write.concurrency.mode=NON_BLOCKING_CONCURRENCY_CONTROL hoodie.write.lock.provider=org.apache.hudi.client.transaction.lock.InProcessLockProvider hoodie.compact.inline.max.delta.commits=1;
!columns id INT, writer STRING;
!write upsert VALUES (1, 'first'), (2, 'first'), (3, 'first'), (4, 'first');
!write upsert VALUES (1, 'slow'), (2, 'slow'), (5, 'slow');
-- The slow write is held back as inflight, and completes once the compaction has.
!shell mv .hoodie/timeline/${commit:2}_*.deltacommit ../${table}.held;
!options hoodie.compact.inline=true;
!write upsert VALUES (1, 'compacted'), (3, 'compacted');
!shell mv ../${table}.held $(ls .hoodie/timeline/*.deltacommit.requested | sed -n '2s/.deltacommit.requested//p')_$(date -u +%Y%m%d%H%M%S%3N).deltacommit;
!options hoodie.compact.inline=false hoodie.keep.min.commits=2 hoodie.keep.max.commits=3 hoodie.cleaner.commits.retained=1 hoodie.commits.archival.batch=1;
!write upsert VALUES (4, 'later');
!write upsert VALUES (4, 'last');
