-- about: Merge-on-read without meta fields and with a key of two columns, among them null, empty, colon and comma values.
-- writer: 1.2.0
-- tags: virtual-keys, keys, deletes
!options hoodie.datasource.write.table.type=MERGE_ON_READ hoodie.compact.inline=false hoodie.parquet.small.file.limit=0 hoodie.metadata.enable=false;
!options hoodie.datasource.write.recordkey.field=region,serial hoodie.datasource.write.precombine.field=ts hoodie.datasource.write.partitionpath.field=depot
  hoodie.datasource.write.keygenerator.class=org.apache.hudi.keygen.ComplexKeyGenerator hoodie.populate.meta.fields=false hoodie.index.type=SIMPLE hoodie.write.record.positions=false;
!columns state STRING, serial INT, region STRING, ts BIGINT, depot STRING;
!write insert VALUES ('base', 1, 'east', 10, 'a'), ('base', 1, 'west', 10, 'a'), ('base', 2, 'east', 10, 'a'), ('base', 2, 'west', 10, 'a'), ('base', 3, NULL, 10, 'a'), ('base', 3, '', 10, 'a'), ('base', 4, NULL, 10, 'a'), ('base', 4, '', 10, 'a'), ('base', -5, 'x:y,z', 10, 'a'), ('base', 1, 'east', 10, 'b');
!write upsert VALUES ('newer', 1, 'east', 20, 'a'), ('stale', 1, 'west', 5, 'a'), ('newer', 3, NULL, 20, 'a'), ('newer', -5, 'x:y,z', 20, 'a');
!write delete VALUES ('gone', 2, 'west', 30, 'a'), ('gone', 4, '', 30, 'a');
