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
package io.hudimor.peer.differential;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import io.hudimor.peer.drawn.Scenario;
import io.hudimor.peer.row.Row;
import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static org.apache.hudi.common.model.HoodieRecord.PARTITION_PATH_METADATA_FIELD;
import static org.apache.hudi.common.util.PartitionPathEncodeUtils.DEFAULT_PARTITION_PATH;

/**
 * The snapshot of a drawn table as Spark or Flink read it, with each value as text.
 */
record RecordedRead(List<String> columns, List<Row> rows)
{
    private static final DateTimeFormatter TIMESTAMP = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS").withZone(ZoneOffset.UTC);
    private static final String COPY = "copy_of_";

    /**
     * Returns nothing if Hudi failed to read the table.
     */
    static Optional<RecordedRead> load(Path file, Set<String> retractedNotes)
            throws IOException
    {
        JsonNode table = new ObjectMapper().readTree(file.toFile());
        JsonNode snapshot = table.required("reads").required(0);
        if (!snapshot.has("rows")) {
            return Optional.empty();
        }
        JsonNode columns = table.required("columns");
        Set<String> tags = table.required("tags").valueStream().map(JsonNode::asText).collect(toImmutableSet());
        ImmutableList.Builder<Row> rows = ImmutableList.builder();
        for (JsonNode row : snapshot.required("rows")) {
            Map<String, @Nullable String> values = new LinkedHashMap<>();
            for (int index = 0; index < columns.size(); index++) {
                values.put(columns.get(index).get(0).asText(), row.get(index).isNull() ? null : row.get(index).asText());
            }
            correctPartitionColumns(values, tags.contains(Scenario.ROWS_STAY));
            // Flink's batch read of a changelog table returns a last -U as if it were a row
            if (!tags.contains(Scenario.CHANGELOG) || !retractedNotes.contains(values.get("note"))) {
                rows.add(new Row(values));
            }
        }
        return Optional.of(new RecordedRead(columns.valueStream().map(column -> column.get(0).asText()).collect(toImmutableList()), rows.build()));
    }

    Optional<String> findDifference(List<Row> fromTrino)
    {
        Multiset<Row> expected = ImmutableMultiset.copyOf(rows);
        Multiset<Row> actual = ImmutableMultiset.copyOf(asText(fromTrino));
        return actual.equals(expected) ? Optional.empty() : Optional.of(Expectation.describe(expected, actual));
    }

    private List<Row> asText(List<Row> fromTrino)
    {
        return fromTrino.stream().map(row -> {
            Map<String, @Nullable String> values = new LinkedHashMap<>();
            row.project(columns).values().forEach((column, value) -> values.put(column, value == null ? null : asText(value)));
            return new Row(values);
        }).collect(toImmutableList());
    }

    static String asText(Object value)
    {
        return switch (value) {
            case Instant instant -> TIMESTAMP.format(instant);
            case BigDecimal decimal -> decimal.toPlainString();
            default -> value.toString();
        };
    }

    /**
     * Hudi's readers show a folder's name for some files and the stored value for others. The connector's rule is the stored value, which the
     * column's copy has, unless the row has stayed in the folder of another value.
     */
    private static void correctPartitionColumns(Map<String, @Nullable String> values, boolean rowsStay)
    {
        for (String column : ImmutableList.copyOf(values.keySet())) {
            if (!values.containsKey(COPY + column)) {
                continue;
            }
            String folder = values.get(PARTITION_PATH_METADATA_FIELD);
            String stored = values.get(COPY + column);
            // On table version 6, a MERGE stores null in the columns that it does not assign
            boolean lostItsValue = stored == null && folder != null && !folder.contains(DEFAULT_PARTITION_PATH);
            if (rowsStay) {
                values.put(column, String.valueOf(folder).replace(column + "=", ""));
            }
            else if (!lostItsValue) {
                values.put(column, stored);
            }
        }
    }
}
