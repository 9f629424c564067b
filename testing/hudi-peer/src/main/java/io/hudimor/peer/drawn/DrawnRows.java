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

import io.hudimor.peer.drawn.Column.Role;
import io.hudimor.peer.history.Dice;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * A table's columns, and rows for them. Keys are few and ordering values close, so that updates, late rows and ties are common.
 */
final class DrawnRows
{
    static final int FIRST_KEYS = 7;

    private static final int KEYS = 11;
    private static final int PARTITIONS = 3;

    private final Dice dice;
    private final List<Column> columns = new ArrayList<>();
    private final Map<Integer, Integer> partitionOfKey = new HashMap<>();
    private final int firstPartition;
    private boolean moves;
    private boolean nullPartition;
    private int write;

    DrawnRows(Dice dice)
    {
        this.dice = dice;
        this.firstPartition = dice.between(0, 11);
    }

    /**
     * The columns in the table's order. A change to the list changes the schema of later rows.
     */
    List<Column> columns()
    {
        return columns;
    }

    List<Column> columns(Role role)
    {
        return columns.stream().filter(column -> column.role() == role).collect(toImmutableList());
    }

    List<String> names(Role role)
    {
        return columns(role).stream().map(Column::name).collect(toImmutableList());
    }

    void add(String name, Role role, ValueType type)
    {
        columns.add(new Column(name, role, type));
    }

    void addPartitions(List<ValueType> types)
    {
        for (int level = 0; level < types.size(); level++) {
            add("copy_of_part" + level, Role.PARTITION_COPY, types.get(level));
        }
        for (int level = 0; level < types.size(); level++) {
            add("part" + level, Role.PARTITION, types.get(level));
        }
    }

    /**
     * Hadoop takes a folder name with a colon for a URI.
     */
    boolean hasColonInPartition()
    {
        return columns(Role.PARTITION).stream()
                .anyMatch(column -> IntStream.range(0, PARTITIONS).anyMatch(number -> column.values().value(firstPartition + number).contains(":")));
    }

    void allowMoves()
    {
        moves = true;
    }

    void allowNullPartition()
    {
        nullPartition = true;
    }

    /**
     * The distinct keys of the next write. The first write has a fixed set, and later ones mostly update those.
     */
    List<Integer> nextKeys(int most)
    {
        write++;
        if (write == 1) {
            return IntStream.range(0, FIRST_KEYS).boxed().collect(toImmutableList());
        }
        return IntStream.range(0, dice.between(2, most)).map(_ -> dice.between(0, dice.oneIn(3) ? KEYS - 1 : FIRST_KEYS - 1)).distinct().boxed().collect(toImmutableList());
    }

    List<Optional<String>> row(int key, boolean markedDeleted)
    {
        if (moves && write > 1 && dice.oneIn(3)) {
            partitionOfKey.put(key, dice.between(0, PARTITIONS - 1));
        }
        int partition = partitionOfKey.getOrDefault(key, key % PARTITIONS);
        return columns.stream().map(column -> value(column, key, partition, markedDeleted)).collect(toImmutableList());
    }

    String key(Column column, int key)
    {
        // The fields of a composite key are unique only together
        List<Column> fields = columns(Role.KEY);
        if (fields.size() == 1) {
            return column.values().value(key);
        }
        return column.values().value(fields.indexOf(column) == 0 ? key / 2 : key % 4);
    }

    private Optional<String> value(Column column, int key, int partition, boolean markedDeleted)
    {
        return switch (column.role()) {
            case KEY -> Optional.of(key(column, key));
            case ORDERING -> Optional.of(column.values().value(write == 1 ? dice.between(2, 4) : dice.between(1, 4 + write)));
            case NOTE -> Optional.of("key %s write %s".formatted(key, write));
            case VALUE -> dice.oneIn(4) ? Optional.empty() : Optional.of(column.values().value(dice.between(0, 5) + (write - 1) * 4));
            case DELETE_FLAG -> Optional.of(String.valueOf(markedDeleted));
            case DMS_OPERATION -> Optional.of(markedDeleted ? "D" : "U");
            case PARTITION, PARTITION_COPY -> {
                int number = column.name().endsWith("0") ? partition : partition / 2;
                yield nullPartition && partition == 2 ? Optional.empty() : Optional.of(column.values().value(firstPartition + number));
            }
        };
    }
}
