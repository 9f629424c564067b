-- about: A bucket index with a number of buckets for each partition: five where the name has "big", and otherwise two.
-- writer: 1.1.1
-- tags: bucket
!options hoodie.datasource.write.table.type=MERGE_ON_READ hoodie.index.type=BUCKET hoodie.bucket.index.num.buckets=2
  hoodie.bucket.index.partition.rule.type=regex hoodie.bucket.index.partition.expressions=b.g,5
  hoodie.datasource.write.recordkey.field=id hoodie.datasource.write.precombine.field=ts hoodie.datasource.write.partitionpath.field=size;
CREATE TEMPORARY VIEW start AS SELECT CAST(id AS int) id, size FROM range(10) CROSS JOIN VALUES ('a-big-one'), ('small') AS t(size);
!write upsert SELECT *, 'base' AS state, 1L AS ts FROM start;
!write upsert SELECT *, 'log' AS state, 2L AS ts FROM start WHERE id % 3 = 0;
