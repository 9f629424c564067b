-- about: Floats that are not exact in binary, widened to double: in a base file alone, a base file under logs, an Avro block and a Parquet block.
-- writer: 1.2.0
-- tags: evolution, parquet-log
!options hoodie.datasource.write.table.type=MERGE_ON_READ hoodie.compact.inline=false hoodie.parquet.small.file.limit=0 hoodie.metadata.enable=false;
!options hoodie.datasource.write.recordkey.field=id hoodie.datasource.write.precombine.field=ts hoodie.write.record.merge.mode=EVENT_TIME_ORDERING;
!options hoodie.datasource.write.partitionpath.field=part;
!columns id INT, origin STRING, reading FLOAT, ts BIGINT, part STRING;
!write insert VALUES (1, 'base-alone', 0.1, 1, 'still'), (2, 'base-alone', 3.3, 1, 'still'), (3, 'base-under-logs', 0.1, 1, 'busy'), (4, 'base-under-logs', 3.3, 1, 'busy'), (5, '', 0, 1, 'busy'), (6, '', 0, 1, 'busy'), (7, '', 0, 1, 'busy'), (8, '', 0, 1, 'busy');
!write upsert VALUES (5, 'avro-block', 0.1, 2, 'busy'), (6, 'avro-block', 3.3, 2, 'busy');
!options hoodie.logfile.data.block.format=parquet;
!write upsert VALUES (7, 'parquet-block', 0.1, 2, 'busy');
!options hoodie.logfile.data.block.format=avro;
!columns id INT, origin STRING, reading DOUBLE, ts BIGINT, part STRING;
!write upsert VALUES (8, 'double', 0.1, 3, 'busy');
