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
package io.hudimor.benchmark.index;

import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.config.HoodieMetadataConfig;
import org.apache.hudi.common.data.HoodieListData;
import org.apache.hudi.common.engine.HoodieLocalEngineContext;
import org.apache.hudi.io.hfile.CachingHFileReaderImpl;
import org.apache.hudi.metadata.HoodieBackedTableMetadata;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StorageConfiguration;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;
import org.apache.hudi.storage.hadoop.HoodieHadoopStorage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.base.Preconditions.checkState;

/**
 * The first half of {@code bin/bench-indexes}: writes its tables, and times look-ups by Hudi's own reader.
 * It leaves the keys and its figures in the warehouse, for the second half to repeat with our reader.
 */
public final class HudiLookUps
{
    private static final int WARM_UP_RUNS = 40;
    private static final int TIMED_RUNS = 21;
    private static final int KEYS_PER_RUN = 100;
    private static final int PARTITIONS_PER_RUN = 5;
    private static final StorageConfiguration<Configuration> CONFIGURATION = new HadoopStorageConfiguration(new Configuration());

    private final Path schema;
    private final Properties figures = new Properties();

    private interface LookUp
    {
        /**
         * Returns how many entries it found.
         */
        int run(HoodieBackedTableMetadata reader, int run)
                throws IOException;
    }

    private HudiLookUps(Path schema)
    {
        this.schema = schema;
    }

    public static void main(String[] arguments)
            throws IOException
    {
        Path warehouse = Path.of(arguments[0]).toAbsolutePath();
        Path schema = warehouse.resolve("indexes");
        IndexedTables.writeIfAbsent(schema);
        Random random = new Random(1);
        List<String> keys = Stream.generate(() -> IndexedTables.key(random.nextInt(IndexedTables.GROUPS), random.nextInt(IndexedTables.ROWS_PER_GROUP)))
                .distinct()
                .limit((WARM_UP_RUNS + TIMED_RUNS) * KEYS_PER_RUN)
                .toList();
        Files.write(warehouse.resolve("keys.txt"), keys);

        HudiLookUps lookUps = new HudiLookUps(schema);
        // The first pass only warms the JVM
        lookUps.timeAll(keys);
        lookUps.timeAll(keys);
        try (Writer writer = Files.newBufferedWriter(warehouse.resolve("hudi-look-ups.properties"))) {
            lookUps.figures.store(writer, "Median nanoseconds");
        }
    }

    private void timeAll(List<String> keys)
    {
        for (int count : new int[] {1, KEYS_PER_RUN}) {
            time("keys-" + count, "keys_compacted", count, (reader, run) ->
                    reader.readRecordIndexLocationsWithKeys(HoodieListData.eager(keys.subList(run * count, (run + 1) * count))).collectAsList().size());
        }
        time("files", "partitions_2000", PARTITIONS_PER_RUN, (reader, run) -> reader.getAllFilesInPartitions(IntStream.range(0, PARTITIONS_PER_RUN)
                .mapToObj(index -> "file:" + schema.resolve("partitions_2000").resolve(IndexedTables.partition(run * PARTITIONS_PER_RUN + index)))
                .toList()).values().stream().mapToInt(files -> files.isEmpty() ? 0 : 1).sum());
        time("partitions", "partitions_2000", 2_000, (reader, _) -> reader.getAllPartitionPaths().size());
    }

    private void time(String name, String table, int expected, LookUp lookUp)
    {
        IntUnaryOperator withNewReader = run -> {
            try (HoodieBackedTableMetadata reader = open(table, false)) {
                return run(lookUp, reader, run);
            }
        };
        figures.setProperty(name + ".cold", median(expected, run -> {
            CachingHFileReaderImpl.resetGlobalCache();
            return withNewReader.applyAsInt(run);
        }));
        figures.setProperty(name + ".new", median(expected, withNewReader));
        try (HoodieBackedTableMetadata reader = open(table, true)) {
            figures.setProperty(name + ".reused", median(expected, run -> run(lookUp, reader, run)));
        }
    }

    private static int run(LookUp lookUp, HoodieBackedTableMetadata reader, int run)
    {
        try {
            return lookUp.run(reader, run);
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private HoodieBackedTableMetadata open(String table, boolean reuse)
    {
        String location = "file:" + schema.resolve(table);
        HoodieStorage storage = new HoodieHadoopStorage(location, CONFIGURATION);
        return new HoodieBackedTableMetadata(new HoodieLocalEngineContext(CONFIGURATION), storage, HoodieMetadataConfig.newBuilder().enable(true).build(), location, reuse);
    }

    private static String median(int expected, IntUnaryOperator lookUp)
    {
        long[] nanos = new long[WARM_UP_RUNS + TIMED_RUNS];
        for (int run = 0; run < nanos.length; run++) {
            long start = System.nanoTime();
            int found = lookUp.applyAsInt(run);
            nanos[run] = System.nanoTime() - start;
            checkState(found == expected, "Hudi found %s of %s", found, expected);
        }
        Arrays.sort(nanos, WARM_UP_RUNS, nanos.length);
        return Long.toString(nanos[WARM_UP_RUNS + TIMED_RUNS / 2]);
    }
}
