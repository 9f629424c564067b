SET 'execution.runtime-mode' = 'streaming';
SET 'execution.checkpointing.interval' = '30000 ms';

CREATE TABLE `orders` (
  `order_id` BIGINT NOT NULL,
  `region` STRING NOT NULL,
  `total` DECIMAL(12,2),
  `updated_at` TIMESTAMP(3) NOT NULL,
  PRIMARY KEY (`order_id`) NOT ENFORCED
)
PARTITIONED BY (`region`)
WITH (
  'connector' = 'hudi',
  'path' = 's3://lake/orders',
  'table.type' = 'MERGE_ON_READ',
  'write.operation' = 'upsert',
  'ordering.fields' = 'updated_at',
  'hoodie.write.record.merge.mode' = 'EVENT_TIME_ORDERING',
  'index.type' = 'FLINK_STATE',
  'index.global.enabled' = 'true',
  'index.state.ttl' = '0',
  'index.bootstrap.enabled' = 'true',
  'changelog.enabled' = 'false',
  'compaction.schedule.enabled' = 'true',
  'compaction.async.enabled' = 'true',
  'compaction.operation.execute.async.enabled' = 'true',
  'compaction.trigger.strategy' = 'num_commits',
  'compaction.delta_commits' = '5',
  'clustering.schedule.enabled' = 'false',
  'clustering.async.enabled' = 'false'
);

INSERT INTO `orders` (
  `order_id`,
  `region`,
  `total`,
  `updated_at`
)
SELECT
  `order_id`,
  `region`,
  `total`,
  `updated_at`
FROM `order_changes`;
