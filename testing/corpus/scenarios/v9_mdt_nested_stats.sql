-- about: Column statistics on fields of a struct and on a timestamp. A log moves one value out of its base file's range, and one struct is null.
-- writer: 1.1.1
-- tags: mdt, nested, column-stats
-- reads: as_of
!options hoodie.datasource.write.table.type=MERGE_ON_READ hoodie.parquet.small.file.limit=0 hoodie.metadata.index.column.stats.enable=true
  hoodie.metadata.index.column.stats.column.list=id,seen,parcel.weight,parcel.label
  hoodie.datasource.write.recordkey.field=id hoodie.datasource.write.precombine.field=ts hoodie.datasource.write.partitionpath.field=depot;
CREATE TEMPORARY VIEW start AS SELECT CAST(id AS int) id, concat('d', id DIV 3) depot, timestamp_seconds(1704067200 + 86400 * id) seen FROM range(12);
!write insert SELECT *, IF(id = 11, NULL, named_struct('weight', id * 10, 'label', concat('p', id))) AS parcel, 1L AS ts FROM start;
!write upsert SELECT *, IF(id = 11, NULL, named_struct('weight', id + 999, 'label', concat('moved', id))) AS parcel, 2L AS ts FROM start WHERE id = 1;
