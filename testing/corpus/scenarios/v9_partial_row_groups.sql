-- about: Partial updates on event time into a base file of many row groups and pages: newer and stale ones, to different columns, with values outside the statistics.
-- writer: 1.2.0
-- tags: row-groups, partial, positions, event-time, deletes
SET hoodie.metadata.enable = false;
SET hoodie.compact.inline = false;
SET hoodie.parquet.small.file.limit = 0;
SET hoodie.parquet.block.size = 8192;
SET hoodie.parquet.page.size = 256;
SET hoodie.parquet.dictionary.enabled = false;
SET hoodie.spark.sql.merge.into.partial.updates = true;
CREATE TABLE ${table} (id INT, name STRING, stock INT, shelf INT, ts BIGINT) USING hudi
TBLPROPERTIES (type = 'mor', primaryKey = 'id', preCombineField = 'ts') LOCATION '${path}';
INSERT INTO ${table} SELECT int(id) id, concat('n', id) name, int(id) stock, int(id DIV 100) shelf, 100L ts FROM range(3000);
MERGE INTO ${table} t USING (SELECT int(id) id, int(-id) stock, IF(id % 2 = 0, 200L, 50L) ts FROM range(3000) WHERE id % 53 = 0 AND id NOT BETWEEN 1000 AND 2200 OR id = 2999) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET stock = s.stock, ts = s.ts;
MERGE INTO ${table} t USING (SELECT int(id) id, IF(id % 3 = 0, NULL, concat('new', id)) name, 150L ts FROM range(3000) WHERE (id % 106 = 0 OR id % 89 = 0) AND id NOT BETWEEN 1000 AND 2200) s ON t.id = s.id
WHEN MATCHED THEN UPDATE SET name = s.name, ts = s.ts;
DELETE FROM ${table} WHERE id % 424 = 0 OR id BETWEEN 700 AND 720;
