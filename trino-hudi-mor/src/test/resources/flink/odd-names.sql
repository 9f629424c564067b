SET 'execution.runtime-mode' = 'streaming';
SET 'execution.checkpointing.interval' = '1000 ms';

CREATE TABLE `my catalog`.`it's -- a /* db`.`x``; DROP TABLE ``"注文\u0060🙂` (
  `select` INT NOT NULL,
  `_` STRING NOT NULL,
  `TABLE` DATE NOT NULL,
  `order` DECIMAL(38,0),
  `user` CHAR(1),
  `current_timestamp` TIMESTAMP(0),
  `null` BOOLEAN,
  `true` TINYINT,
  `value` SMALLINT,
  `from` BIGINT,
  `primary` FLOAT,
  `watermark` DOUBLE,
  `_hoodie_is_deleted` BOOLEAN,
  `bytes` BYTES,
  `todo` VARCHAR(2147483647),
  `binary` BINARY(16),
  `as` VARBINARY(1),
  `time` TIME(6),
  `localtimestamp` TIMESTAMP_LTZ(6),
  PRIMARY KEY (`_`, `select`) NOT ENFORCED
)
PARTITIONED BY (`TABLE`, `_`)
WITH (
  'connector' = 'hudi',
  'path' = 'file:///data/o''brien''s "注文" \u0027 100%s/''); -- 🙂\',
  'table.type' = 'COPY_ON_WRITE',
  'write.operation' = 'insert',
  'write.insert.cluster' = 'false'
);

INSERT INTO `my catalog`.`it's -- a /* db`.`x``; DROP TABLE ``"注文\u0060🙂` (
  `select`,
  `_`,
  `TABLE`,
  `order`,
  `user`,
  `current_timestamp`,
  `null`,
  `true`,
  `value`,
  `from`,
  `primary`,
  `watermark`,
  `_hoodie_is_deleted`,
  `bytes`,
  `todo`,
  `binary`,
  `as`,
  `time`,
  `localtimestamp`
)
SELECT
  `select`,
  `_`,
  `TABLE`,
  `order`,
  `user`,
  `current_timestamp`,
  `null`,
  `true`,
  `value`,
  `from`,
  `primary`,
  `watermark`,
  `_hoodie_is_deleted`,
  `bytes`,
  `todo`,
  `binary`,
  `as`,
  `time`,
  `localtimestamp`
FROM `select`.````;
