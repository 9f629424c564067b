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
package io.hudimor.benchmark.scan;

import com.google.common.collect.Sets;
import com.google.common.io.MoreFiles;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;

import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;

/**
 * A table on disk, and the rows that it must hold.
 */
record BenchTable(Path warehouse, Shape shape, int rows)
{
    static final String SCHEMA_NAME = "bench";
    // A streamed table ends in small commits that write rows again as they are, so that no answer changes.
    static final int STREAMED_COMMITS = 45;
    static final Set<Column> PARTIAL_COLUMNS = Sets.immutableEnumSet(Column.QUANTITY, Column.PRICE, Column.TS);

    String name()
    {
        return shape + "_" + rows;
    }

    Path location()
    {
        return warehouse.resolve(SCHEMA_NAME).resolve(name());
    }

    /**
     * Each region is a partition with one file group.
     */
    int regions()
    {
        return switch (shape) {
            case MANY_LOGS, LARGE_SLICE -> 1;
            case SMALL_NESTED -> 48;
            default -> 8;
        };
    }

    boolean isNested()
    {
        return shape == Shape.SMALL_NESTED;
    }

    Path timeline()
    {
        return location().resolve(".hoodie/timeline");
    }

    /**
     * The files of the completed commits, in order.
     */
    List<Path> completedCommits()
    {
        try (Stream<Path> files = Files.list(timeline())) {
            return files.filter(file -> file.getFileName().toString().matches("\\d+_\\d+\\.deltacommit")).sorted().toList();
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String partition(int region)
    {
        return "region=" + GeneratedItem.region(region);
    }

    Column key()
    {
        return shape == Shape.V6_UUID ? Column.UUID : Column.ID;
    }

    GeneratedItem item(long id, int version)
    {
        return new GeneratedItem(id, version, regions());
    }

    void writeIfAbsent()
            throws IOException, InterruptedException
    {
        Path marker = location().resolveSibling("." + name() + ".done");
        if (Files.exists(marker)) {
            return;
        }
        System.out.println("Writing " + location());
        if (Files.exists(location())) {
            MoreFiles.deleteRecursively(location(), ALLOW_INSECURE);
        }
        Files.createDirectories(warehouse.resolve(SCHEMA_NAME));
        // The Java client is quicker, but most tables in the field come from Spark
        switch (shape) {
            case POSITIONS, KEYS, V6_UUID, LANCE, USER_PAYLOAD -> SparkWriter.write(this);
            case FLINK -> FlinkWriter.write(this);
            default -> new ClientWriter(this).write();
        }
        Files.createFile(marker);
    }

    Stream<Item> baseRows()
    {
        return shape == Shape.COMPACTED ? snapshotRows() : LongStream.range(0, rows).mapToObj(id -> item(id, 0));
    }

    Stream<Item> snapshotRows()
    {
        return LongStream.range(0, rows)
                .filter(id -> !(shape.updates().thenDeletes() && GeneratedItem.isDeleted(id)))
                .mapToObj(this::merged);
    }

    int latestVersion(long id)
    {
        boolean lastCommitWins = shape == Shape.V6_UUID || shape == Shape.USER_PAYLOAD;
        int version = lastCommitWins || !GeneratedItem.isLate(id) ? shape.updates().commits() : 0;
        while (version > 0 && !shape.updates().touches(id, version)) {
            version--;
        }
        return version;
    }

    private Item merged(long id)
    {
        Item winner = item(id, latestVersion(id));
        if (shape != Shape.PARTIAL_UPDATES) {
            return winner;
        }
        Item loaded = item(id, 0);
        return column -> (PARTIAL_COLUMNS.contains(column) ? winner : loaded).get(column);
    }
}
