-- about: Merging by key on commit time into a base file of many row groups and pages, with a Parquet log block of several pages.
-- writer: 0.15.0
-- tags: row-groups, commit-time, deletes, parquet-log
!options hoodie.datasource.write.table.type=MERGE_ON_READ hoodie.compact.inline=false hoodie.parquet.small.file.limit=0 hoodie.metadata.enable=false;
!options hoodie.datasource.write.recordkey.field=id hoodie.datasource.write.precombine.field=ts hoodie.parquet.block.size=8192 hoodie.parquet.page.size=256 hoodie.parquet.dictionary.enabled=false;
!write insert SELECT int(id) id, concat('n', id) name, int(id DIV 100) shelf, 1L ts FROM range(3000);
!write upsert SELECT int(id) id, concat('avro', id) name, 98 shelf, 2L ts FROM range(3000) WHERE id % 97 = 0 OR id >= 2998;
!options hoodie.logfile.data.block.format=parquet;
!write upsert SELECT int(id) id, concat('parquet', id) name, 99 shelf, 3L ts FROM range(900, 1200);
!write delete SELECT int(id) id, '' name, 0 shelf, 4L ts FROM range(3000) WHERE id % 331 = 1 OR id BETWEEN 1190 AND 1310;
