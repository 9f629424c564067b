SET 'execution.runtime-mode' = 'streaming';
SET 'execution.checkpointing.interval' = '30000 ms';

CREATE TABLE `orders` (
  `order_id` BIGINT NOT NULL,
  `region` STRING NOT NULL,
  `total` DECIMAL(12,2),
  `updated_at` TIMESTAMP(3) NOT NULL
)
WITH (
  'connector' = 'hudi',
  'path' = 's3://lake/orders',
  'table.type' = 'COPY_ON_WRITE',
  'write.operation' = 'insert',
  'write.insert.cluster' = 'false'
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
