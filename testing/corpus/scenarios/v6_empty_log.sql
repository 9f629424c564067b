-- about: A log file of no bytes, as a writer that died on opening it leaves, between two logs with data. The scenario creates that file.
-- writer: 0.15.0
-- tags: failed-write, event-time
!options hoodie.datasource.write.table.type=MERGE_ON_READ hoodie.compact.inline=false hoodie.parquet.small.file.limit=0 hoodie.metadata.enable=false;
!options hoodie.datasource.write.recordkey.field=id hoodie.datasource.write.precombine.field=ts hoodie.datasource.write.payload.class=org.apache.hudi.common.model.DefaultHoodieRecordPayload;
!columns id INT, bird STRING, ts BIGINT;
!write insert VALUES (1, 'wren', 10), (2, 'rook', 10), (3, 'kite', 10);
!write upsert VALUES (1, 'wren-before', 20), (2, 'rook-before', 20);
!shell touch $(ls .*.log.1_* | grep -v crc | sed 's/log.1_/log.2_/');
!write upsert VALUES (2, 'rook-after', 30);
