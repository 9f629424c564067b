-- about: Schema-on-read inside a struct, an array of structs and a map of structs: fields renamed, added, widened, and dropped then added again.
-- writer: 1.2.0
-- tags: schema-on-read, nested
SET hoodie.schema.on.read.enable = true;
SET hoodie.compact.inline = false;
SET hoodie.metadata.enable = false;
SET hoodie.datasource.write.schema.allow.auto.evolution.column.drop = true;
SET hoodie.spark.sql.insert.into.operation = upsert;
CREATE TABLE ${table} (id INT, box STRUCT<width: INT, memo: STRING>, items ARRAY<STRUCT<code: STRING, amount: INT, memo: STRING>>, prices MAP<STRING, STRUCT<net: INT, memo: STRING>>, ts BIGINT, part STRING) USING hudi
PARTITIONED BY (part) TBLPROPERTIES (type = 'mor', primaryKey = 'id', preCombineField = 'ts') LOCATION '${path}';
INSERT INTO ${table} SELECT int(id), struct(int(id), 'dropped'), array(struct('base', int(id), 'dropped'), struct('second', 0, 'dropped')), map('eur', struct(int(id * 10), 'dropped')), 1, if(id < 4, 'busy', 'still') FROM range(1, 5);
INSERT INTO ${table} SELECT 2, struct(20, 'dropped-log'), array(struct('old-log', 20, 'dropped-log')), map('usd', struct(200, 'dropped-log')), 2, 'busy';
ALTER TABLE ${table} RENAME COLUMN items.element.code TO label;
ALTER TABLE ${table} RENAME COLUMN prices.value.net TO gross;
ALTER TABLE ${table} ALTER COLUMN items.element.amount TYPE BIGINT;
ALTER TABLE ${table} DROP COLUMNS (box.memo, items.element.memo, prices.value.memo);
ALTER TABLE ${table} ADD COLUMNS (box.memo STRING, items.element.memo STRING, prices.value.tax INT);
INSERT INTO ${table} SELECT 3, struct(30, 'new-memo'), array(struct('new-log', 30000000000L, 'new-memo')), map('nok', struct(300, 25)), 3, 'busy';
