-- about: Lance base files with every type that Hudi's writer takes but vectors and blobs, with nulls at each level, dictionaries, and logs that have positions.
-- writer: 1.2.0
-- tags: lance, types, positions
!options hoodie.datasource.write.table.type=MERGE_ON_READ hoodie.table.base.file.format=LANCE hoodie.base.file.format=LANCE hoodie.metadata.enable=false
  hoodie.write.record.merge.custom.implementation.classes=org.apache.hudi.DefaultSparkRecordMerger hoodie.write.record.positions=true hoodie.index.bloom.num_entries=200
  hoodie.datasource.write.recordkey.field=id hoodie.table.ordering.fields=ts hoodie.compact.inline=false;
CREATE TEMPORARY VIEW versions AS SELECT int(id) id, ts,
  IF(id % 5 = 0, NULL, id % 3 = 0) flag, tinyint(id - 60) tiny, smallint(id * -200) small, IF(id % 7 = 0, NULL, id * -30000000000) big, float(id / 4) f32, IF(id % 9 = 0, NULL, id / 8) f64,
  CAST(id / -100 AS decimal(5, 2)) short_decimal, IF(id % 4 = 0, NULL, CAST(id * 1234567890123456789012.5 AS decimal(30, 1)) * (1 - id % 3)) long_decimal,
  IF(id % 6 = 0, NULL, elt(int(id % 3) + 1, 'red', '', 'grün')) word, IF(id % 8 = 0, NULL, concat('text ', id, ' ', ts)) text, CAST(NULL AS string) no_text, CAST(NULL AS int) no_number,
  IF(id % 10 = 0, NULL, binary(repeat('b', int(id % 3)))) bytes, date_add(DATE '1969-12-01', int(id)) day, timestamp_micros(id * 86400000001 - 999) seen,
  CAST(timestamp_micros(id * 1001) AS timestamp_ntz) wall,
  CASE id % 4 WHEN 0 THEN NULL WHEN 1 THEN array() WHEN 2 THEN array(int(id), NULL) ELSE array(1, 2, 3) END numbers,
  IF(id % 3 = 0, NULL, array(array('a', string(id)), NULL, array())) lists,
  array(named_struct('name', concat('n', id), 'weights', array(id / 2))) parts,
  named_struct('city', IF(id % 2 = 0, NULL, 'Oslo'), 'place', named_struct('x', id, 'y', IF(id % 3 = 0, NULL, ts))) address
  FROM range(120), VALUES (1L), (2L) AS t(ts);
!write insert SELECT * FROM versions WHERE ts = 1;
!write upsert SELECT * FROM versions WHERE ts = 2 AND id % 25 = 1;
!write delete SELECT * FROM versions WHERE ts = 2 AND id = 77;
