-- about: A data table whose log blocks are HFiles, over a Parquet base file.
-- writer: 0.15.0
-- tags: hfile, event-time, deletes
-- note: The Spark reader of 1.2.0 fails on HFile blocks, so only 0.15.0 gives the snapshot.
!options hoodie.datasource.write.table.type=MERGE_ON_READ hoodie.compact.inline=false hoodie.parquet.small.file.limit=0 hoodie.metadata.enable=false;
!options hoodie.datasource.write.recordkey.field=id hoodie.datasource.write.precombine.field=ts hoodie.datasource.write.payload.class=org.apache.hudi.common.model.DefaultHoodieRecordPayload;
!options hoodie.logfile.data.block.format=hfile;
!columns id STRING, fish STRING, ts BIGINT;
!write insert VALUES ('a', 'cod', 10), ('b', 'eel', 10), ('c', 'ray', 10), ('d', 'dab', 10);
!write upsert VALUES ('c', 'ray-newer', 20), ('a', 'cod-newer', 20), ('b', 'eel-stale', 5);
!write delete VALUES ('d', '', 30);
