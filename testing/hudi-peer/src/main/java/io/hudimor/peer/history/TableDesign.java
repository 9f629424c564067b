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
package io.hudimor.peer.history;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import org.apache.hudi.common.model.HoodieTableType;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The choices that hold for the whole life of a table.
 */
record TableDesign(
        int version,
        HoodieTableType type,
        MergeSetting merge,
        ColumnType orderingType,
        boolean customDeleteMarker,
        Partitioning partitioning,
        String logFormat,
        boolean recordPositions,
        String index,
        MetadataTable metadataTable,
        boolean growSmallFiles,
        boolean tinyBlocks,
        boolean lazyRollback,
        Optional<String> changeLogging)
{
    static final String KEY = "id";
    static final String PARTITION = "region";
    static final String ORDERING = "event_time";

    private static final List<ColumnType> ORDERING_TYPES = ImmutableList.of(
            ColumnType.INT,
            ColumnType.LONG,
            ColumnType.LONG,
            ColumnType.DOUBLE,
            ColumnType.STRING,
            ColumnType.DATE,
            ColumnType.TIMESTAMP_MILLIS,
            ColumnType.TIMESTAMP_MICROS,
            ColumnType.DECIMAL);

    enum Partitioning
    {
        NONE, PLAIN, HIVE_STYLE
    }

    /**
     * Each level includes those before it.
     */
    enum MetadataTable
    {
        OFF, FILES, COLUMN_STATS, RECORD_INDEX
    }

    record DeleteMarker(String column, String deleted, String kept) {}

    static TableDesign random(Dice dice)
    {
        int version = dice.pick(ImmutableList.of(6, 8, 9));
        MergeSetting merge = dice.pickWeighted(ImmutableList.copyOf(MergeSetting.values()), MergeSetting::weight);
        boolean copyOnWrite = dice.oneIn(8);
        // Only the in-memory index sends inserts to logs, which gives file groups without a base file
        boolean logInserts = !copyOnWrite && dice.oneIn(5);
        MetadataTable metadataTable = dice.oneIn(2) ? MetadataTable.OFF : dice.pick(ImmutableList.copyOf(MetadataTable.values()));
        return new TableDesign(
                version,
                copyOnWrite ? HoodieTableType.COPY_ON_WRITE : HoodieTableType.MERGE_ON_READ,
                merge,
                dice.pick(ORDERING_TYPES),
                // Earlier versions do not store the marker, so no reader could know it
                version == 9 && merge == MergeSetting.EVENT_TIME && dice.oneIn(2),
                dice.pick(ImmutableList.copyOf(Partitioning.values())),
                dice.oneIn(3) ? "parquet" : "avro",
                !dice.oneIn(3),
                logInserts ? "INMEMORY" : dice.pick(ImmutableList.of("SIMPLE", "BLOOM")),
                // The record index refuses inserts in logs
                metadataTable == MetadataTable.RECORD_INDEX && logInserts ? MetadataTable.COLUMN_STATS : metadataTable,
                copyOnWrite && dice.oneIn(2),
                dice.oneIn(4),
                dice.oneIn(3),
                Optional.of(dice.pick(ImmutableList.of("OP_KEY_ONLY", "DATA_BEFORE", "DATA_BEFORE_AFTER"))).filter(_ -> copyOnWrite ? !dice.oneIn(3) : dice.oneIn(4)));
    }

    boolean isMergeOnRead()
    {
        return type == HoodieTableType.MERGE_ON_READ;
    }

    boolean hasColumnStats()
    {
        return metadataTable == MetadataTable.COLUMN_STATS || metadataTable == MetadataTable.RECORD_INDEX;
    }

    List<String> orderingFields()
    {
        if (merge == MergeSetting.MYSQL_DEBEZIUM) {
            return version == 9 ? ImmutableList.of("_event_bin_file", "_event_pos") : ImmutableList.of("_event_seq");
        }
        return ImmutableList.of(merge == MergeSetting.POSTGRES_DEBEZIUM ? "_event_lsn" : ORDERING);
    }

    Optional<DeleteMarker> deleteMarker()
    {
        if (merge == MergeSetting.DMS) {
            return Optional.of(new DeleteMarker("Op", "D", "U"));
        }
        if (merge == MergeSetting.MYSQL_DEBEZIUM || merge == MergeSetting.POSTGRES_DEBEZIUM) {
            return Optional.of(new DeleteMarker("_change_operation_type", "d", "u"));
        }
        return customDeleteMarker ? Optional.of(new DeleteMarker("state", "gone", "here")) : Optional.empty();
    }

    String partitionPath(String value)
    {
        return switch (partitioning) {
            case NONE -> "";
            case PLAIN -> value;
            case HIVE_STYLE -> PARTITION + "=" + value;
        };
    }

    Map<String, String> properties()
    {
        ImmutableMap.Builder<String, Object> properties = ImmutableMap.<String, Object>builder()
                .put("hoodie.write.table.version", version)
                .put("hoodie.table.type", type)
                .put("hoodie.table.recordkey.fields", KEY)
                .put("hoodie.table.ordering.fields", String.join(",", orderingFields()))
                .put("hoodie.table.keygenerator.type", partitioning == Partitioning.NONE ? "NON_PARTITION_AVRO" : "SIMPLE_AVRO")
                .put("hoodie.datasource.write.hive_style_partitioning", partitioning == Partitioning.HIVE_STYLE)
                .put("hoodie.compaction.payload.class", merge.payloadClass())
                .put("hoodie.logfile.data.block.format", logFormat)
                .put("hoodie.write.record.positions", recordPositions)
                .put("hoodie.index.type", index)
                .put("hoodie.index.bloom.num_entries", 100)
                .put("hoodie.parquet.small.file.limit", growSmallFiles ? 1 << 20 : 0)
                .put("hoodie.clean.failed.writes.policy", lazyRollback ? "LAZY" : "EAGER")
                .put("hoodie.metadata.enable", metadataTable != MetadataTable.OFF)
                .put("hoodie.metadata.index.column.stats.enable", hasColumnStats())
                .put("hoodie.metadata.record.index.enable", metadataTable == MetadataTable.RECORD_INDEX)
                .put("hoodie.metadata.record.index.min.filegroup.count", 2)
                .put("hoodie.metadata.record.index.max.filegroup.count", 2)
                // Thresholds so low that a table service always finds work in a short history
                .put("hoodie.metadata.compact.max.delta.commits", 4)
                .put("hoodie.compact.inline.max.delta.commits", 1)
                .put("hoodie.log.compaction.blocks.threshold", 1)
                .put("hoodie.clustering.inline.max.commits", 1)
                .put("hoodie.clustering.plan.strategy.sort.columns", KEY)
                .put("hoodie.clean.commits.retained", 1)
                .put("hoodie.keep.min.commits", 2)
                .put("hoodie.keep.max.commits", 3)
                .put("hoodie.commits.archival.batch", 1);
        if (partitioning != Partitioning.NONE) {
            properties.put("hoodie.table.partition.fields", PARTITION);
        }
        changeLogging.ifPresent(mode -> properties.put("hoodie.table.cdc.enabled", true).put("hoodie.table.cdc.supplemental.logging.mode", mode));
        if (tinyBlocks) {
            // Hudi counts a record's schema in its size, so this is tens of records
            properties.put("hoodie.logfile.data.block.max.size", 1 << 20);
            properties.put("hoodie.parquet.block.size", 1024);
        }
        if (customDeleteMarker) {
            DeleteMarker marker = deleteMarker().orElseThrow();
            properties.put("hoodie.payload.delete.field", marker.column());
            properties.put("hoodie.payload.delete.marker", marker.deleted());
        }
        return ImmutableMap.copyOf(Maps.transformValues(properties.buildOrThrow(), Object::toString));
    }
}
