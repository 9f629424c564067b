/*
 * Licensed under the Apache License, Version 2.0 (the "License");
 * you may not use this file except in compliance with the License.
 * You may obtain a copy of the License at
 *
 *     http://www.apache.org/licenses/LICENSE-2.0
 *
 * Unless required by applicable law or agreed to in writing, software
 * distributed under the License is distributed on an "AS IS" BASIS,
 * WITHOUT WARRANTIES OR CONDITIONS OF ANY KIND, either express or implied.
 * See the License for the specific language governing permissions and
 * limitations under the License.
 */
package io.hudimor.peer.drawn;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.hudimor.peer.drawn.Column.Role;
import io.hudimor.peer.history.Dice;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.hudimor.peer.drawn.SparkDesign.CODEC;
import static io.hudimor.peer.drawn.SparkDesign.CODECS;
import static io.hudimor.peer.drawn.SparkDesign.COLUMN_STATISTICS;
import static io.hudimor.peer.drawn.SparkDesign.INDEX;
import static io.hudimor.peer.drawn.SparkDesign.LOG_FORMAT;
import static io.hudimor.peer.drawn.SparkDesign.METADATA;
import static io.hudimor.peer.drawn.SparkDesign.RECORD_INDEX;
import static io.hudimor.peer.drawn.SparkDesign.SCHEMA_ON_READ;
import static io.hudimor.peer.drawn.SparkDesign.TABLE_VERSION;
import static io.hudimor.peer.drawn.Writer.SPARK_0_14;
import static io.hudimor.peer.drawn.Writer.SPARK_1_1;
import static io.hudimor.peer.drawn.Writer.SPARK_1_2;
import static java.util.stream.Collectors.joining;

/**
 * Draws what Spark does to a table: writes, and between them changes of options, of the schema and of the release.
 */
final class SparkHistory
{
    private static final String COMPACT = "CALL run_compaction(op => 'run', path => '${path}')";

    private final String zone;
    private final Dice dice;
    private final DrawnRows rows;
    private final SparkDesign design;
    private final SparkWrites writes;
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final List<String> statements = new ArrayList<>();
    private final List<Scenario> scenarios = new ArrayList<>();
    private Writer writer;
    private boolean inCatalog;
    private boolean compactionPending;

    SparkHistory(Writer writer, String zone, Dice dice)
    {
        this.writer = writer;
        this.zone = zone;
        this.dice = dice;
        rows = new DrawnRows(dice);
        design = new SparkDesign(writer, dice, rows);
        writes = new SparkWrites(dice, rows);
    }

    List<Scenario> draw()
    {
        settings.putAll(design.settings());
        settings.put("hoodie.compact.inline", "false");
        settings.put("hoodie.compact.inline.max.delta.commits", "1");
        settings.put("hoodie.clean.automatic", "false");
        settings.put("hoodie.write.lock.provider", "org.apache.hudi.client.transaction.lock.InProcessLockProvider");
        startSession();
        statements.add(writes.write(dice.pick(isBucketed() ? ImmutableList.of("upsert") : ImmutableList.of("insert", "upsert", "bulk_insert"))));

        int count = dice.between(3, 4);
        int upgradeBefore = writer != SPARK_1_2 && !settings.containsKey(TABLE_VERSION) && dice.oneIn(6) ? count - 1 : -1;
        for (int step = 0; step < count; step++) {
            if (step == upgradeBefore) {
                upgrade();
                statements.add(writes.write("upsert"));
                continue;
            }
            if (dice.oneIn(4)) {
                changeOptions();
            }
            boolean schemaChanged = dice.oneIn(isOn(SCHEMA_ON_READ) ? 2 : 6);
            if (schemaChanged) {
                changeSchema();
            }
            Map<String, String> service = dice.oneIn(3) && design.takesRewrites() ? service(step == count - 1) : ImmutableMap.of();
            set(service);
            if (schemaChanged) {
                statements.add(writes.write("upsert"));
            }
            else {
                write();
            }
            service.forEach((option, value) -> {
                if (value.equals("true")) {
                    set(ImmutableMap.of(option, "false"));
                }
            });
        }
        boolean crashes = dice.oneIn(10);
        if (crashes) {
            statements.add(writes.write("upsert"));
            statements.add("!uncommit");
        }

        statements.add("!keep " + Scenario.WRITTEN);
        if (design.isMergeOnRead() && design.takesRewrites()) {
            if (crashes) {
                // The next write rolls the failed one back, which would hold compaction up
                statements.add(writes.deleteAbsentKey());
            }
            if (compactionPending) {
                // The first call only finishes the pending plan
                statements.add(COMPACT);
            }
            statements.add(COMPACT);
            statements.add("!keep " + Scenario.COMPACTED);
        }
        endSession();
        return ImmutableList.copyOf(scenarios);
    }

    private void startSession()
    {
        statements.add("!options " + pairs(design.definition()));
        statements.add("!set " + pairs(settings));
        declareColumns();
        inCatalog = false;
    }

    private void endSession()
    {
        scenarios.add(Scenario.of(writer, zone, design.tags(), statements));
        statements.clear();
    }

    private void upgrade()
    {
        statements.add("!keep old");
        endSession();
        design.tags().add("upgraded");
        writer = writer.isAtLeast(SPARK_1_1) ? SPARK_1_2 : dice.pick(ImmutableList.of(SPARK_1_1, SPARK_1_2));
        statements.add("!resume old");
        startSession();
    }

    private void write()
    {
        int kind = dice.between(0, design.takesSql() ? 19 : 10);
        if (kind < 7) {
            statements.add(writes.write("upsert"));
        }
        else if (kind < 10) {
            statements.add(writes.write("delete"));
        }
        else if (kind == 10) {
            boolean overwrites = !isBucketed() && !compactionPending && !rows.columns(Role.PARTITION).isEmpty();
            statements.add(writes.write(overwrites ? "insert_overwrite" : "upsert"));
        }
        else {
            enterCatalog();
            statements.add(kind < 16 ? writes.merge(writer) : kind < 18 ? writes.update() : writes.delete());
        }
    }

    private void enterCatalog()
    {
        if (inCatalog) {
            statements.add("REFRESH TABLE ${table}");
            return;
        }
        statements.add("DROP TABLE IF EXISTS ${table}");
        statements.add("CREATE TABLE ${table} USING hudi LOCATION '${path}'");
        inCatalog = true;
    }

    private void changeOptions()
    {
        boolean recordIndex = isOn(RECORD_INDEX);
        switch (dice.between(0, 5)) {
            case 0 -> set(ImmutableMap.of(LOG_FORMAT, "avro".equals(settings.get(LOG_FORMAT)) ? "parquet" : "avro", CODEC, dice.pick(CODECS)));
            case 1 -> set(ImmutableMap.of(METADATA, String.valueOf(recordIndex || !isOn(METADATA))));
            case 2 -> set(ImmutableMap.of(METADATA, "true", COLUMN_STATISTICS, String.valueOf(!isOn(COLUMN_STATISTICS))));
            case 3 -> set(ImmutableMap.of(METADATA, "true", COLUMN_STATISTICS, "true", "hoodie.metadata.index.column.stats.column.list", dice.pick(ImmutableList.of("ts", "id,note"))));
            case 4 -> {
                if (!isBucketed() && !recordIndex) {
                    String index = settings.getOrDefault(INDEX, "");
                    set(ImmutableMap.of(INDEX, index.endsWith("BLOOM") ? index.replace("BLOOM", "SIMPLE") : index.replace("SIMPLE", "BLOOM")));
                }
            }
            default -> {
                if (recordIndex && design.takesSql() && writer.isAtLeast(SPARK_1_1) && !settings.containsKey(TABLE_VERSION) && design.tags().add("secondary-index")) {
                    enterCatalog();
                    statements.add("CREATE INDEX by_note ON ${table} (note)");
                }
                else if (!isBucketed()) {
                    set(ImmutableMap.of(METADATA, "true", RECORD_INDEX, "true"));
                }
            }
        }
    }

    private void changeSchema()
    {
        List<Column> columns = rows.columns();
        Column column = dice.pick(rows.columns(Role.VALUE));
        Optional<ValueType> wider = switch (column.type()) {
            case INT -> Optional.of(dice.pick(ImmutableList.of(ValueType.BIGINT, ValueType.DOUBLE, ValueType.TEXT)));
            case FLOAT -> Optional.of(ValueType.DOUBLE);
            case BIGINT -> Optional.of(dice.pick(ImmutableList.of(ValueType.DOUBLE, ValueType.TEXT)));
            default -> Optional.empty();
        };
        Column added = new Column("added" + statements.size(), Role.VALUE, dice.pick(ImmutableList.of(ValueType.INT, ValueType.TEXT, ValueType.TIMESTAMP)));
        String alteration;
        if (isOn(SCHEMA_ON_READ) && dice.oneIn(2)) {
            columns.set(columns.indexOf(column), new Column(column.name() + "_renamed", Role.VALUE, column.type(), column.values()));
            alteration = "RENAME COLUMN %s TO %1$s_renamed".formatted(column.name());
        }
        else if (wider.isPresent() && (writer != SPARK_0_14 || isOn(SCHEMA_ON_READ))) {
            // Hudi 0.14 needs schema-on-read to read the old files
            columns.set(columns.indexOf(column), new Column(column.name(), Role.VALUE, wider.orElseThrow(), column.values()));
            alteration = "ALTER COLUMN %s TYPE %s".formatted(column.name(), wider.orElseThrow().sparkType());
        }
        else {
            columns.add(columns.size() - rows.columns(Role.PARTITION).size(), added);
            alteration = "ADD COLUMNS (%s %s)".formatted(added.name(), added.type().sparkType());
        }
        if (isOn(SCHEMA_ON_READ)) {
            enterCatalog();
            statements.add("ALTER TABLE ${table} " + alteration);
        }
        inCatalog = false;
        declareColumns();
    }

    /**
     * The options that make the next write run or schedule a table service.
     */
    private Map<String, String> service(boolean lastWrite)
    {
        int kind = dice.between(0, 6);
        if (kind < 2 && !isBucketed() && !compactionPending) {
            // Hudi refuses updates to file groups that wait for clustering
            String mode = lastWrite && kind == 0 ? "hoodie.clustering.schedule.inline" : "hoodie.clustering.inline";
            return ImmutableMap.of(mode, "true", "hoodie.clustering.inline.max.commits", "1", "hoodie.clustering.async.max.commits", "1");
        }
        if (kind == 2 || !design.isMergeOnRead()) {
            return ImmutableMap.of("hoodie.clean.automatic", "true", "hoodie.cleaner.commits.retained", "1", "hoodie.keep.min.commits", "2", "hoodie.keep.max.commits", "3", "hoodie.commits.archival.batch", "1");
        }
        if (kind == 3 && !compactionPending) {
            return ImmutableMap.of("hoodie.log.compaction.enable", "true", "hoodie.log.compaction.inline", "true", "hoodie.log.compaction.blocks.threshold", "1");
        }
        if (kind == 4) {
            return ImmutableMap.of("hoodie.compact.inline", "true");
        }
        compactionPending = true;
        return ImmutableMap.of("hoodie.compact.schedule.inline", "true");
    }

    private void declareColumns()
    {
        statements.add(rows.columns().stream().map(column -> column.name() + " " + column.type().sparkType()).collect(joining(", ", "!columns ", "")));
    }

    private void set(Map<String, String> options)
    {
        if (!options.isEmpty()) {
            settings.putAll(options);
            statements.add("!set " + pairs(options));
        }
    }

    private boolean isOn(String option)
    {
        return "true".equals(settings.get(option));
    }

    private boolean isBucketed()
    {
        return "BUCKET".equals(settings.get(INDEX));
    }

    private static String pairs(Map<String, String> options)
    {
        return Joiner.on("\n  ").withKeyValueSeparator('=').join(options);
    }
}
