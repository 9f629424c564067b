-- about: A bucket index with a number of buckets for each partition: five where the name has "big", and otherwise two.
-- writer: 1.1.1
-- tags: bucket
CREATE TABLE ${table} (id INT, state STRING, ts BIGINT, size STRING) USING hudi PARTITIONED BY (size) LOCATION '${path}'
  TBLPROPERTIES (type = 'mor', primaryKey = 'id', preCombineField = 'ts', hoodie.index.type = 'BUCKET', hoodie.bucket.index.num.buckets = '2', hoodie.datasource.write.hive_style_partitioning = 'false');
INSERT INTO ${table} SELECT CAST(id AS int), 'base', 1L, size FROM range(10) CROSS JOIN VALUES ('a-big-one'), ('small') AS t(size);
CALL partition_bucket_index_manager(table => '${table}', overwrite => 'b.g,5', rule => 'regex', bucket_number => 2, dry_run => false);
!set hoodie.bucket.index.partition.rule.type=regex hoodie.bucket.index.partition.expressions=b.g,5;
UPDATE ${table} SET state = 'log', ts = 2 WHERE id % 3 = 0;
