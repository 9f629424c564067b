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
package io.hudimor.reader.index;

import io.airlift.units.DataSize;
import io.hudimor.reader.hfile.HFileBlockCache;
import io.hudimor.reader.merge.SpillSpace;
import io.hudimor.reader.read.SliceReaders;
import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.table.PropertiesFile;
import io.hudimor.reader.table.TableProperties;
import io.hudimor.reader.testing.CorpusFiles;
import io.hudimor.reader.timeline.ImmutableFileCache;
import io.hudimor.reader.timeline.Timeline;
import io.trino.filesystem.Location;
import io.trino.filesystem.local.LocalFileSystem;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

import static com.google.common.base.Preconditions.checkState;
import static io.airlift.concurrent.Threads.daemonThreadsNamed;
import static io.airlift.units.DataSize.Unit.MEGABYTE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.Executors.newCachedThreadPool;

/**
 * Repeats the look-ups that {@code bin/bench-indexes} timed with Hudi's reader, and prints both.
 */
public final class BenchmarkLookUps
{
    private static final int WARM_UP_RUNS = 40;
    private static final int TIMED_RUNS = 21;
    private static final int PARTITIONS_PER_RUN = 5;
    private static final DataSize CACHE_SIZE = DataSize.of(128, MEGABYTE);
    private static final ExecutorService EXECUTOR = newCachedThreadPool(daemonThreadsNamed("look-up-%s"));
    private static final SpillSpace SPILL_SPACE = new SpillSpace(CorpusFiles.temporaryFolder());

    private final Path warehouse;
    private final PrintStream out;
    private final Storage storage = new Storage(new LocalFileSystem(Path.of("/")));
    private final Properties hudi = new Properties();

    private BenchmarkLookUps(Path warehouse, PrintStream out)
            throws IOException
    {
        this.warehouse = warehouse;
        this.out = out;
        try (Reader reader = Files.newBufferedReader(warehouse.resolve("hudi-look-ups.properties"))) {
            hudi.load(reader);
        }
    }

    public static void run(Path warehouse)
            throws IOException
    {
        // The first pass only warms the JVM
        new BenchmarkLookUps(warehouse, new PrintStream(OutputStream.nullOutputStream(), false, UTF_8)).compareAll();
        new BenchmarkLookUps(warehouse, System.out).compareAll();
    }

    private void compareAll()
            throws IOException
    {
        List<String> keys = Files.readAllLines(warehouse.resolve("keys.txt"));
        out.println("| Look-up | Reader | hudi-common, ms | Ours, ms | Ratio | Our bytes read |\n|---|---|---|---|---|---|");
        for (int count : new int[] {1, 100}) {
            compare("keys-" + count, "keys_compacted", (table, run) -> {
                RecordKeys wanted = new RecordKeys(keys.subList(run * count, (run + 1) * count).stream().map(Set::of).toList());
                return table.read(RecordIndex.NAME, index -> RecordIndex.locate(index, wanted)).orElseThrow().isPresent();
            });
        }
        compare("files", "partitions_2000", (table, run) -> new FilesIndex(table)
                .files(IntStream.range(0, PARTITIONS_PER_RUN).mapToObj(index -> "p%04d".formatted(run * PARTITIONS_PER_RUN + index)).toList())
                .orElseThrow().values().stream().noneMatch(List::isEmpty));
        // Folds a delta from every log into one map of 2,000 entries
        compare("partitions", "partitions_2000", (table, _) -> new FilesIndex(table).partitions().orElseThrow().size() == 2_000);
    }

    private void compare(String name, String table, BiPredicate<MetadataTable, Integer> lookUp)
    {
        print(name, "cold", run -> lookUp.test(open(table, new ImmutableFileCache(CACHE_SIZE), new HFileBlockCache(CACHE_SIZE)), run));
        // Hudi's readers share a cache of blocks too
        ImmutableFileCache files = new ImmutableFileCache(CACHE_SIZE);
        HFileBlockCache blocks = new HFileBlockCache(CACHE_SIZE);
        print(name, "new", run -> lookUp.test(open(table, files, blocks), run));
        MetadataTable reused = open(table, files, blocks);
        print(name, "reused", run -> lookUp.test(reused, run));
    }

    private void print(String name, String reader, IntPredicate lookUp)
    {
        long[] nanos = new long[WARM_UP_RUNS + TIMED_RUNS];
        long bytes = 0;
        for (int run = 0; run < nanos.length; run++) {
            long before = storage.bytesRead();
            long start = System.nanoTime();
            checkState(lookUp.test(run), "%s did not find everything", name);
            nanos[run] = System.nanoTime() - start;
            bytes = storage.bytesRead() - before;
        }
        Arrays.sort(nanos, WARM_UP_RUNS, nanos.length);
        double ours = nanos[WARM_UP_RUNS + TIMED_RUNS / 2] / 1e6;
        double theirs = Long.parseLong(hudi.getProperty(name + "." + reader)) / 1e6;
        out.printf("| %s | %s | %.2f | %.2f | %.1f | %,d |%n", name, reader, theirs, ours, theirs / ours, bytes);
    }

    private MetadataTable open(String table, ImmutableFileCache files, HFileBlockCache blocks)
    {
        IndexServices services = new IndexServices(new SliceReaders(EXECUTOR, SPILL_SPACE, CACHE_SIZE), files, blocks, new SnapshotCache(CACHE_SIZE), EXECUTOR);
        Location location = Location.of("local://" + warehouse.resolve("indexes").resolve(table));
        TableProperties properties = PropertiesFile.read(storage, location).orElseThrow();
        return new MetadataTable(services, storage, location, properties, Timeline.list(storage, location, properties), new PlanMetrics());
    }
}
