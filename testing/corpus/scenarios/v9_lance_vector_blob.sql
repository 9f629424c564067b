-- about: Vector columns and a blob column in a Lance base file and a log.
-- writer: 1.2.0
-- tags: lance, types, vector, blob
-- read-options: hoodie.read.blob.inline.mode=CONTENT
-- skip: read_optimized
-- note: Lance 2.0 has no null struct, so an absent reference reads as a row of nulls. In a read of the base file alone, Hudi gives no bytes for id 2, though the file holds them.
SET hoodie.metadata.enable = false;
SET hoodie.compact.inline = false;
SET hoodie.base.file.format = LANCE;
SET hoodie.spark.sql.insert.into.operation = upsert;
CREATE TABLE ${table} (id INT, embedding VECTOR(3), precise VECTOR(2, DOUBLE), picture BLOB, ts BIGINT) USING hudi
TBLPROPERTIES (type = 'mor', primaryKey = 'id', preCombineField = 'ts', 'hoodie.table.base.file.format' = 'LANCE', 'hoodie.write.record.merge.custom.implementation.classes' = 'org.apache.hudi.DefaultSparkRecordMerger') LOCATION '${path}';
CREATE TEMPORARY VIEW versions AS SELECT int(id) id, array(float(id * 0.1), float(-ts), 2.5F) embedding, array(id * 0.1D, double(ts)) precise,
  named_struct('type', IF(id % 2 = 0, 'INLINE', 'OUT_OF_LINE'), 'data', IF(id % 2 = 0, binary(concat('bytes', ts)), NULL),
    'reference', IF(id % 2 = 0, NULL, named_struct('external_path', concat('pictures/', id), 'offset', ts, 'length', 7L, 'managed', false))) picture, ts
  FROM range(1, 6), VALUES (1L), (2L) AS t(ts);
INSERT INTO ${table} SELECT * FROM versions WHERE ts = 1;
INSERT INTO ${table} SELECT * FROM versions WHERE ts = 2 AND id < 3;
