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

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.hudimor.peer.drawn.Column.Role;
import io.hudimor.peer.history.Dice;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

import static io.hudimor.peer.drawn.ValueType.BIGINT;
import static io.hudimor.peer.drawn.ValueType.BOOLEAN;
import static io.hudimor.peer.drawn.ValueType.CLOSE_TIMESTAMP;
import static io.hudimor.peer.drawn.ValueType.DATE;
import static io.hudimor.peer.drawn.ValueType.DATE_TEXT;
import static io.hudimor.peer.drawn.ValueType.DECIMAL;
import static io.hudimor.peer.drawn.ValueType.DOUBLE;
import static io.hudimor.peer.drawn.ValueType.EPOCH_MILLIS;
import static io.hudimor.peer.drawn.ValueType.FLOAT;
import static io.hudimor.peer.drawn.ValueType.INT;
import static io.hudimor.peer.drawn.ValueType.ODD_TEXT;
import static io.hudimor.peer.drawn.ValueType.TEXT;
import static io.hudimor.peer.drawn.ValueType.TIMESTAMP;
import static io.hudimor.peer.drawn.ValueType.WIDE_DECIMAL;
import static io.hudimor.peer.drawn.Writer.SPARK_0_14;
import static io.hudimor.peer.drawn.Writer.SPARK_1_0;
import static io.hudimor.peer.drawn.Writer.SPARK_1_1;
import static io.hudimor.peer.drawn.Writer.SPARK_1_2;

/**
 * The columns and options with which Spark starts a table.
 */
final class SparkDesign
{
    static final String INDEX = "hoodie.index.type";
    static final String METADATA = "hoodie.metadata.enable";
    static final String COLUMN_STATISTICS = "hoodie.metadata.index.column.stats.enable";
    static final String RECORD_INDEX = "hoodie.metadata.record.index.enable";
    static final String LOG_FORMAT = "hoodie.logfile.data.block.format";
    static final String CODEC = "hoodie.parquet.compression.codec";
    static final String TABLE_VERSION = "hoodie.write.table.version";
    static final String SCHEMA_ON_READ = "hoodie.schema.on.read.enable";
    static final List<String> CODECS = ImmutableList.of("gzip", "snappy", "zstd", "uncompressed");

    private static final String WRITE = "hoodie.datasource.write.";
    private static final String KEY_GENERATOR = WRITE + "keygenerator.class";

    private final Writer writer;
    private final Dice dice;
    private final DrawnRows rows;
    private final Map<String, String> definition = new LinkedHashMap<>();
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final Set<String> tags = new TreeSet<>();
    private final boolean mergeOnRead;
    private boolean takesSql = true;

    SparkDesign(Writer writer, Dice dice, DrawnRows rows)
    {
        this.writer = writer;
        this.dice = dice;
        this.rows = rows;
        mergeOnRead = !dice.oneIn(8);
        definition.put(WRITE + "table.type", mergeOnRead ? "MERGE_ON_READ" : "COPY_ON_WRITE");
        drawKey();
        rows.add("note", Role.NOTE, TEXT);
        rows.add("amount", Role.VALUE, dice.pick(ImmutableList.of(INT, INT, FLOAT, BIGINT)));
        rows.add("extra", Role.VALUE, dice.pick(ImmutableList.of(ODD_TEXT, DATE, TIMESTAMP, CLOSE_TIMESTAMP, DECIMAL, WIDE_DECIMAL, DOUBLE, BOOLEAN)));
        drawMerge();
        drawIndex();
        drawPartitions();
        drawFiles();
        drawMetadataTable();
    }

    /**
     * The options that define the table, which no later write may change.
     */
    Map<String, String> definition()
    {
        return ImmutableMap.copyOf(definition);
    }

    Map<String, String> settings()
    {
        return ImmutableMap.copyOf(settings);
    }

    Set<String> tags()
    {
        return tags;
    }

    boolean isMergeOnRead()
    {
        return mergeOnRead;
    }

    /**
     * Spark's compaction and clustering cannot write ORC.
     */
    boolean takesRewrites()
    {
        return !definition.containsValue("ORC");
    }

    boolean takesSql()
    {
        return takesSql;
    }

    private void drawKey()
    {
        rows.add("id", Role.KEY, dice.pick(ImmutableList.of(INT, BIGINT, BIGINT, TEXT, ODD_TEXT, ODD_TEXT, DATE, TIMESTAMP, DECIMAL)));
        if (dice.oneIn(3)) {
            rows.add("line", Role.KEY, dice.pick(ImmutableList.of(INT, ODD_TEXT, DATE, TIMESTAMP)));
        }
        definition.put(WRITE + "recordkey.field", String.join(",", rows.names(Role.KEY)));
        // The compaction procedure needs it for a bucket index, and does not look in the table
        settings.put(WRITE + "recordkey.field", String.join(",", rows.names(Role.KEY)));
    }

    private void drawMerge()
    {
        ValueType ordering = dice.pick(ImmutableList.of(INT, BIGINT, BIGINT, TEXT, TIMESTAMP, CLOSE_TIMESTAMP, DATE, DECIMAL, DOUBLE));
        // Hudi 1.0 throws when it compares a delete's 0 with another type, and later releases when they compare dates
        rows.add("ts", Role.ORDERING, writer == SPARK_1_0 || (ordering == DATE && writer.isAtLeast(SPARK_1_1)) ? INT : ordering);
        definition.put(WRITE + "precombine.field", "ts");
        // The compaction procedure of Hudi 1.0 does not take it from a table of version 6
        settings.put(WRITE + "precombine.field", "ts");
        settings.put("hoodie.payload.ordering.field", "ts");
        String payload = dice.pick(ImmutableList.of(
                "",
                "",
                "",
                "DefaultHoodieRecordPayload",
                "DefaultHoodieRecordPayload",
                "OverwriteWithLatestAvroPayload",
                "EventTimeAvroPayload",
                "OverwriteNonDefaultsWithLatestAvroPayload",
                "PartialUpdateAvroPayload",
                "AWSDmsAvroPayload"));
        if (!payload.isEmpty()) {
            definition.put(WRITE + "payload.class", "org.apache.hudi.common.model." + payload);
            tags.add(payload);
        }
        else if (writer.isAtLeast(SPARK_1_0) && dice.oneIn(2)) {
            definition.put("hoodie.write.record.merge.mode", dice.pick(ImmutableList.of("COMMIT_TIME_ORDERING", "EVENT_TIME_ORDERING")));
        }
        if (payload.equals("AWSDmsAvroPayload")) {
            rows.add("Op", Role.DMS_OPERATION, TEXT);
            takesSql = false;
        }
        else if (dice.oneIn(3)) {
            rows.add("_hoodie_is_deleted", Role.DELETE_FLAG, BOOLEAN);
        }
    }

    private void drawIndex()
    {
        String index = dice.pick(ImmutableList.of("SIMPLE", "SIMPLE", "BLOOM", "GLOBAL_SIMPLE", "GLOBAL_BLOOM", "BUCKET", "BUCKET", "RECORD_INDEX"));
        settings.put(INDEX, index);
        if (index.equals("BUCKET")) {
            settings.put("hoodie.bucket.index.num.buckets", "2");
            settings.put("hoodie.bucket.index.hash.field", "id");
            if (mergeOnRead && dice.oneIn(3)) {
                settings.put("hoodie.index.bucket.engine", "CONSISTENT_HASHING");
            }
        }
    }

    private void drawPartitions()
    {
        String index = settings.getOrDefault(INDEX, "");
        boolean global = index.startsWith("GLOBAL") || index.equals("RECORD_INDEX");
        int layout = dice.between(0, 9);
        if (layout < 2) {
            return;
        }
        definition.put(WRITE + "hive_style_partitioning", String.valueOf(dice.oneIn(2)));
        boolean moves = global && !dice.oneIn(3);
        boolean stays = moves && dice.oneIn(2);
        if (global) {
            for (String kind : ImmutableList.of("simple", "bloom", "record")) {
                settings.put("hoodie.%s.index.update.partition.path".formatted(kind), String.valueOf(!stays));
            }
        }
        if (moves) {
            rows.allowMoves();
        }
        if (stays) {
            tags.add(Scenario.ROWS_STAY);
            rows.addPartitions(ImmutableList.of(dice.pick(ImmutableList.of(TEXT, INT, DATE))));
        }
        else if (layout < 8 || (writer == SPARK_0_14 && rows.columns(Role.KEY).size() > 1)) {
            drawPlainPartitions(layout == 7);
        }
        else {
            drawTimestampPartitions();
        }
        definition.putIfAbsent(WRITE + "partitionpath.field", String.join(",", rows.names(Role.PARTITION)));
    }

    private void drawPlainPartitions(boolean twoLevels)
    {
        ValueType type = dice.pick(ImmutableList.of(TEXT, ODD_TEXT, ODD_TEXT, INT, BIGINT, DATE, DATE, DATE_TEXT, BOOLEAN, DECIMAL, TIMESTAMP));
        rows.addPartitions(twoLevels ? ImmutableList.of(type, dice.pick(ImmutableList.of(TEXT, INT, DATE))) : ImmutableList.of(type));
        definition.put(WRITE + "partitionpath.urlencode", String.valueOf(rows.hasColonInPartition() || dice.oneIn(2)));
        if (dice.oneIn(4)) {
            rows.allowNullPartition();
        }
        if (dice.oneIn(5)) {
            definition.put(KEY_GENERATOR, "org.apache.hudi.keygen.ComplexKeyGenerator");
            settings.put("hoodie.write.complex.keygen.validation.enable", "false");
        }
    }

    private void drawTimestampPartitions()
    {
        // Spark SQL takes the folder's name for the column's value, and fails to cast it
        takesSql = false;
        // Hudi 0.14 refuses the second write of a table with the custom generator
        boolean custom = writer != SPARK_0_14 && (rows.columns(Role.KEY).size() > 1 || dice.oneIn(3));
        ValueType type = dice.pick(ImmutableList.of(EPOCH_MILLIS, DATE_TEXT));
        rows.addPartitions(ImmutableList.of(type));
        definition.put(KEY_GENERATOR, "org.apache.hudi.keygen." + (custom ? "CustomKeyGenerator" : "TimestampBasedKeyGenerator"));
        definition.put(WRITE + "partitionpath.field", custom ? "part0:TIMESTAMP" : "part0");
        definition.put("hoodie.keygen.timebased.timestamp.type", type == DATE_TEXT ? "DATE_STRING" : "EPOCHMILLISECONDS");
        if (type == DATE_TEXT) {
            definition.put("hoodie.keygen.timebased.input.dateformat", "yyyy-MM-dd");
        }
        definition.put("hoodie.keygen.timebased.output.dateformat", dice.pick(custom ? ImmutableList.of("yyyyMMdd", "yyyyMM") : ImmutableList.of("yyyy/MM/dd", "yyyy-MM-dd", "yyyyMM", "yyyyMMddHH")));
        definition.put("hoodie.keygen.timebased.timezone", dice.pick(ImmutableList.of("UTC", "GMT+8:00", "America/New_York")));
    }

    private void drawFiles()
    {
        settings.put(CODEC, dice.pick(CODECS));
        settings.put(LOG_FORMAT, dice.oneIn(3) ? "parquet" : "avro");
        if (!dice.oneIn(3)) {
            settings.put("hoodie.parquet.small.file.limit", "0");
        }
        if (writer.isAtLeast(SPARK_1_0)) {
            settings.put("hoodie.write.record.positions", String.valueOf(!dice.oneIn(3)));
            if (dice.oneIn(4)) {
                settings.put(TABLE_VERSION, writer.isAtLeast(SPARK_1_1) && dice.oneIn(2) ? "8" : "6");
                settings.put("hoodie.write.auto.upgrade", "false");
            }
        }
        if (dice.oneIn(6)) {
            definition.put("hoodie.table.cdc.enabled", "true");
            definition.put("hoodie.table.cdc.supplemental.logging.mode", dice.pick(ImmutableList.of("OP_KEY_ONLY", "DATA_BEFORE", "DATA_BEFORE_AFTER")));
        }
        if (takesSql && dice.oneIn(5)) {
            settings.put(SCHEMA_ON_READ, "true");
            settings.put(WRITE + "schema.allow.auto.evolution.column.drop", "true");
            tags.add("schema-on-read");
        }
        else if (writer == SPARK_1_2 && dice.oneIn(4) && rows.columns().stream().noneMatch(column -> column.type() == DECIMAL)) {
            // Hudi fails to make an ORC type of a narrow decimal
            definition.put("hoodie.table.base.file.format", "ORC");
            definition.put("hoodie.base.file.format", "ORC");
        }
        else if (writer == SPARK_1_2 && !settings.containsKey(TABLE_VERSION) && !definition.containsKey(WRITE + "payload.class") && dice.oneIn(2)) {
            // Hudi writes Lance only from Spark's own rows, which no payload class takes
            definition.put("hoodie.table.base.file.format", "LANCE");
            definition.put("hoodie.base.file.format", "LANCE");
            settings.put("hoodie.write.record.merge.custom.implementation.classes", "org.apache.hudi.DefaultSparkRecordMerger");
            tags.add("lance");
        }
    }

    private void drawMetadataTable()
    {
        boolean recordIndex = "RECORD_INDEX".equals(settings.get(INDEX));
        boolean enabled = recordIndex || dice.oneIn(3);
        settings.put(METADATA, String.valueOf(enabled));
        settings.put(COLUMN_STATISTICS, String.valueOf(enabled && !dice.oneIn(3)));
        settings.put(RECORD_INDEX, String.valueOf(recordIndex));
        settings.put("hoodie.metadata.index.bloom.filter.enable", String.valueOf(enabled && dice.oneIn(5)));
        settings.put("hoodie.metadata.compact.max.delta.commits", dice.oneIn(4) ? "3" : "10");
        for (String groups : ImmutableList.of("index.column.stats.file.group", "index.bloom.filter.file.group", "record.index.min.filegroup", "record.index.max.filegroup")) {
            settings.put("hoodie.metadata.%s.count".formatted(groups), "1");
        }
    }
}
