-- about: A consistent-hashing bucket splits after three writes, and a fourth logs to a new bucket.
-- writer: 1.2.0
-- tags: bucket, clustering
!options hoodie.datasource.write.table.type=MERGE_ON_READ hoodie.parquet.small.file.limit=0 hoodie.datasource.write.recordkey.field=id hoodie.datasource.write.precombine.field=ts hoodie.metadata.enable=true hoodie.clean.automatic=false hoodie.write.table.version=9 hoodie.write.auto.upgrade=false hoodie.datasource.write.partitionpath.field=p
  hoodie.index.type=BUCKET hoodie.index.bucket.engine=CONSISTENT_HASHING hoodie.bucket.index.num.buckets=1 hoodie.bucket.index.min.num.buckets=1 hoodie.bucket.index.max.num.buckets=2
  hoodie.bucket.index.split.threshold=0.000001 hoodie.bucket.index.merge.threshold=0.0 hoodie.clustering.schedule.inline=true hoodie.clustering.inline.max.commits=1
  hoodie.clustering.plan.strategy.class=org.apache.hudi.client.clustering.plan.strategy.SparkConsistentBucketClusteringPlanStrategy
  hoodie.clustering.execution.strategy.class=org.apache.hudi.client.clustering.run.strategy.SparkConsistentBucketClusteringExecutionStrategy
  hoodie.clustering.updates.strategy=org.apache.hudi.client.clustering.update.strategy.SparkConsistentBucketDuplicateUpdateStrategy;
!columns id INT, note STRING, ts BIGINT, p STRING;
!write upsert VALUES (1, 'a', 1, 'x'), (2, 'b', 1, 'x'), (3, 'c', 1, 'x');
!options hoodie.clustering.schedule.inline=false;
!write upsert VALUES (1, 'a2', 2, 'x'), (4, 'd', 2, 'x');
!options hoodie.clustering.inline=true;
!write upsert VALUES (2, 'b3', 3, 'x'), (5, 'e', 3, 'x');
!options hoodie.clustering.inline=false;
!write upsert VALUES (1, 'a4', 4, 'x'), (6, 'f', 4, 'x');
