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
import io.hudimor.peer.drawn.Column.Role;
import io.hudimor.peer.history.Dice;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

import static io.hudimor.peer.drawn.ValueType.BIGINT;
import static io.hudimor.peer.drawn.ValueType.BOOLEAN;
import static io.hudimor.peer.drawn.ValueType.CLOSE_TIMESTAMP;
import static io.hudimor.peer.drawn.ValueType.DATE;
import static io.hudimor.peer.drawn.ValueType.DATE_TEXT;
import static io.hudimor.peer.drawn.ValueType.DECIMAL;
import static io.hudimor.peer.drawn.ValueType.DOUBLE;
import static io.hudimor.peer.drawn.ValueType.FLOAT;
import static io.hudimor.peer.drawn.ValueType.INT;
import static io.hudimor.peer.drawn.ValueType.ODD_TEXT;
import static io.hudimor.peer.drawn.ValueType.TEXT;
import static io.hudimor.peer.drawn.ValueType.TIMESTAMP;
import static io.hudimor.peer.drawn.ValueType.WIDE_DECIMAL;
import static java.util.stream.Collectors.joining;

/**
 * Draws a table of Flink's and the stream of changes that it is fed.
 */
final class FlinkHistory
{
    private final Writer writer;
    private final String zone;
    private final Dice dice;
    private final DrawnRows rows;
    private final Map<String, String> options = new LinkedHashMap<>();
    private final Set<String> tags = new TreeSet<>(ImmutableList.of("flink"));
    private final List<String> statements = new ArrayList<>();
    private final Map<Integer, List<Optional<String>>> live = new HashMap<>();

    FlinkHistory(Writer writer, String zone, Dice dice)
    {
        this.writer = writer;
        this.zone = zone;
        this.dice = dice;
        rows = new DrawnRows(dice);
    }

    Scenario draw()
    {
        boolean mergeOnRead = !dice.oneIn(6);
        drawColumns();
        drawOptions(mergeOnRead);
        List<String> partitions = rows.names(Role.PARTITION);
        statements.add("CREATE TABLE ${table} (%s, PRIMARY KEY (%s) NOT ENFORCED)%s\nWITH (${options},\n  %s)".formatted(
                rows.columns().stream().map(column -> column.name() + " " + column.type().flinkType()).collect(joining(", ")),
                String.join(", ", rows.names(Role.KEY)),
                partitions.isEmpty() ? "" : " PARTITIONED BY (%s)".formatted(String.join(", ", partitions)),
                options.entrySet().stream().map(option -> "'%s' = '%s'".formatted(option.getKey(), option.getValue())).collect(joining(",\n  "))));
        statements.add("!start");
        int commits = dice.between(3, 5);
        for (int commit = 0; commit < commits; commit++) {
            statements.add("!commit" + changes());
            if ("true".equals(options.get("compaction.async.enabled")) && commit < commits - 1) {
                statements.add("!services");
            }
        }
        statements.add("!stop");
        statements.add("!keep " + Scenario.WRITTEN);
        if (mergeOnRead) {
            statements.add("!compact");
            statements.add("!keep " + Scenario.COMPACTED);
        }
        return Scenario.of(writer, zone, tags, statements);
    }

    private void drawColumns()
    {
        rows.add("id", Role.KEY, dice.pick(ImmutableList.of(INT, BIGINT, TEXT, ODD_TEXT, DATE, TIMESTAMP, DECIMAL)));
        if (dice.oneIn(3)) {
            rows.add("line", Role.KEY, dice.pick(ImmutableList.of(INT, TEXT, DATE, TIMESTAMP)));
        }
        rows.add("note", Role.NOTE, TEXT);
        rows.add("amount", Role.VALUE, dice.pick(ImmutableList.of(INT, FLOAT, BIGINT)));
        rows.add("extra", Role.VALUE, dice.pick(ImmutableList.of(ODD_TEXT, DATE, TIMESTAMP, CLOSE_TIMESTAMP, DECIMAL, WIDE_DECIMAL, DOUBLE, BOOLEAN)));
        if (!dice.oneIn(8)) {
            rows.add("ts", Role.ORDERING, dice.pick(ImmutableList.of(INT, BIGINT, TEXT, TIMESTAMP, TIMESTAMP, CLOSE_TIMESTAMP, DATE, DECIMAL, DOUBLE)));
        }
        if (!dice.oneIn(4)) {
            ValueType type = dice.pick(ImmutableList.of(TEXT, ODD_TEXT, INT, BIGINT, DATE, DATE, DATE_TEXT, TIMESTAMP, BOOLEAN));
            rows.addPartitions(dice.oneIn(5) ? ImmutableList.of(type, dice.pick(ImmutableList.of(TEXT, INT, DATE))) : ImmutableList.of(type));
            options.put("hoodie.datasource.write.hive_style_partitioning", String.valueOf(dice.oneIn(2)));
            options.put("hoodie.datasource.write.partitionpath.urlencode", String.valueOf(dice.oneIn(3) || (type == ODD_TEXT && rows.hasColonInPartition())));
            if (dice.oneIn(4)) {
                rows.allowNullPartition();
            }
        }
    }

    private void drawOptions(boolean mergeOnRead)
    {
        options.put("table.type", mergeOnRead ? "MERGE_ON_READ" : "COPY_ON_WRITE");
        if (dice.oneIn(3)) {
            options.put("index.type", "BUCKET");
            options.put("hoodie.bucket.index.num.buckets", "2");
        }
        else if (dice.oneIn(2)) {
            rows.allowMoves();
        }
        String payload = dice.pick(ImmutableList.of("", "", "", "OverwriteWithLatestAvroPayload", "DefaultHoodieRecordPayload", "PartialUpdateAvroPayload", "OverwriteNonDefaultsWithLatestAvroPayload"));
        if (!payload.isEmpty() && !rows.columns(Role.ORDERING).isEmpty()) {
            options.put("payload.class", "org.apache.hudi.common.model." + payload);
            tags.add(payload);
        }
        if (dice.oneIn(4)) {
            options.put("changelog.enabled", "true");
            tags.add(Scenario.CHANGELOG);
        }
        else if (dice.oneIn(5)) {
            options.put("cdc.enabled", "true");
        }
        options.put("write.precombine", String.valueOf(dice.oneIn(3)));
        options.put("hoodie.parquet.compression.codec", dice.pick(ImmutableList.of("gzip", "snappy", "uncompressed")));
        if (dice.oneIn(5)) {
            options.put("hoodie.logfile.data.block.format", "parquet");
        }
        boolean metadata = dice.oneIn(3);
        options.put("metadata.enabled", String.valueOf(metadata));
        options.put("hoodie.metadata.index.column.stats.enable", String.valueOf(metadata && dice.oneIn(2)));
        if (mergeOnRead) {
            // With no compactor in the job, its plans stay pending
            options.put("compaction.delta_commits", dice.pick(ImmutableList.of("2", "2", "3", "100")));
            options.put("compaction.async.enabled", String.valueOf(!dice.oneIn(4)));
        }
    }

    private String changes()
    {
        StringBuilder changes = new StringBuilder();
        for (int key : rows.nextKeys(6)) {
            List<Optional<String>> before = live.remove(key);
            List<Optional<String>> after = rows.row(key, false);
            if (before != null && dice.oneIn(4)) {
                // A delete carries the row as it was, or with an ordering value of its own
                boolean asItWas = dice.oneIn(2);
                changes.append(change("-D", asItWas ? before : withOrderingOf(after, before)));
                continue;
            }
            if (before != null && dice.oneIn(2)) {
                changes.append(change("-U", before));
            }
            changes.append(change(before == null ? "+I" : "+U", after));
            live.put(key, after);
        }
        return changes.toString();
    }

    private List<Optional<String>> withOrderingOf(List<Optional<String>> source, List<Optional<String>> row)
    {
        List<Optional<String>> result = new ArrayList<>(row);
        rows.columns(Role.ORDERING).stream().map(rows.columns()::indexOf).forEach(index -> result.set(index, source.get(index)));
        return result;
    }

    private static String change(String kind, List<Optional<String>> row)
    {
        return row.stream().map(value -> value.map("\"%s\""::formatted).orElse("null")).collect(joining(", ", "\n" + kind + " [", "]"));
    }
}
