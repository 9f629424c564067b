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
package io.hudimor.reader.hfile;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.airlift.units.DataSize;
import io.hudimor.reader.hfile.HandmadeHFile.Writer;
import io.hudimor.reader.storage.FileBytes;
import io.hudimor.reader.testing.CorpusFiles;
import io.hudimor.reader.testing.CorpusLogBlock;
import io.hudimor.reader.testing.Mutations;
import io.hudimor.reader.testing.RecordingBytes;
import io.trino.spi.TrinoException;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

import static io.airlift.slice.Slices.utf8Slice;
import static io.airlift.slice.Slices.wrappedBuffer;
import static io.airlift.units.DataSize.Unit.MEGABYTE;
import static io.hudimor.reader.hfile.HFileReader.prefixRange;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.lang.Math.toIntExact;
import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestHFileReader
{
    private static final ValueSet ALL = ValueSet.all(VARCHAR);
    private static final List<String> ALPHABET = ImmutableList.of("\0", "a", "b", "c", "é", "\uD7FF", "\uE000", "\uFFFD", "\uD83D\uDE00");

    @Test
    void testCorpusBaseFiles()
            throws IOException
    {
        int files = 0;
        int filtered = 0;
        int rejected = 0;
        for (String table : CorpusFiles.tableNames()) {
            for (Path file : CorpusFiles.filesUnder(CorpusFiles.table(table))) {
                if (!file.toString().endsWith(".hfile")) {
                    continue;
                }
                files++;
                byte[] bytes = Files.readAllBytes(file);
                HFileReader reader = open(FileBytes.inMemory(file.toString(), wrappedBuffer(bytes)));
                List<Row> rows = assertFindsEachKey(reader);
                if (reader.fileInfo("bloomFilterTypeCode").isPresent() && !rows.isEmpty()) {
                    assertThat(reader.fileInfo("minRecordKey")).contains(rows.getFirst().key());
                    assertThat(reader.fileInfo("maxRecordKey")).contains(rows.getLast().key());
                    KeyBloomFilter filter = KeyBloomFilter.parse(metaBlock(bytes), reader.fileInfo("bloomFilterTypeCode").map(Slice::toStringUtf8)).orElseThrow();
                    assertThat(rows).allMatch(row -> filter.mightContain(row.key()));
                    filtered++;
                    rejected += filter.mightContain(utf8Slice("no such key")) ? 0 : 1;
                }
            }
        }
        assertThat(files).isGreaterThan(50);
        assertThat(rejected).isPositive().isEqualTo(filtered);
    }

    @Test
    void testCorpusLogBlocks()
            throws IOException
    {
        assertThat(CorpusLogBlock.ofType(CorpusLogBlock.HFILE_TYPE))
                .hasSizeGreaterThan(100)
                .allSatisfy(block -> assertFindsEachKey(open(FileBytes.inMemory(block.file(), block.content()))));
    }

    @Test
    void testAgainstSortedMap()
    {
        for (int seed = 0; seed < 150; seed++) {
            Random random = new Random(seed);
            Writer writer = Writer.values()[seed % 3];
            Comparator<String> order = writer == Writer.HBASE ? comparing(Slices::utf8Slice) : naturalOrder();
            String prefix = "p".repeat(random.nextBoolean() ? 0 : random.nextInt(120, 300));
            Map<String, List<String>> model = new TreeMap<>(order);
            for (int index = random.nextInt(300); index > 0; index--) {
                model.computeIfAbsent(randomKey(prefix, random), _ -> new ArrayList<>()).add("value" + index);
            }
            byte[] file = new HandmadeHFile(writer, random.nextBoolean(), random.nextInt(1, 8), writer == Writer.HBASE ? random.nextInt(1, 5) : 1).write(model);
            List<Row> rows = rows(model);
            HFileBlockCache cache = new HFileBlockCache(DataSize.ofBytes(random.nextInt(50_000)));
            assertThat(scan(open(new RecordingBytes(file)), ALL)).as("seed %s", seed).isEqualTo(rows);
            for (int query = 0; query < 20; query++) {
                ValueSet keys = randomKeys(prefix, random);
                assertThat(scan(HFileReader.open(new RecordingBytes(file), cache, "file"), keys))
                        .as("seed %s, query %s", seed, query)
                        .isEqualTo(rows.stream().filter(row -> keys.containsValue(row.key())).toList());
            }
        }
    }

    @Test
    void testLookUpReadsOnePathAndThenNothing()
    {
        RecordingBytes bytes = new RecordingBytes(new HandmadeHFile(Writer.HBASE, false, 10, 3).write(numbered(5000, 200)));
        HFileBlockCache cache = new HFileBlockCache(DataSize.of(1, MEGABYTE));
        HFileReader reader = HFileReader.open(bytes, cache, "file");
        assertThat(reader.fileInfo("a")).contains(utf8Slice("b"));
        assertThat(bytes.takeReads()).containsExactly(128 << 10);

        // A leaf and a data block: the intermediate block came with the tail
        assertThat(scan(reader, point(1234))).hasSize(1);
        assertThat(bytes.takeReads()).hasSize(2).allMatch(size -> size < 3000);
        assertThat(scan(reader, point(1240).union(point(1259)))).hasSize(2);
        assertThat(bytes.takeReads()).hasSize(2).allMatch(size -> size < 6000);
        assertThat(scan(reader, ValueSet.none(VARCHAR))).isEmpty();
        assertThat(scan(reader, ValueSet.of(VARCHAR, utf8Slice("a")))).isEmpty();
        assertThat(bytes.takeReads()).isEmpty();

        // Neither of these wide scans pushes the look-up out
        assertThat(scan(reader, ALL)).hasSize(5000);
        assertThat(scan(reader, ValueSet.ofRanges(prefixRange(utf8Slice("key"))))).hasSize(5000);
        assertThat(cache.stats().evictionCount()).isZero();
        bytes.takeReads();
        long hits = cache.stats().hitCount();
        assertThat(scan(HFileReader.open(bytes, cache, "file"), point(1234))).hasSize(1);
        assertThat(bytes.takeReads()).isEmpty();
        assertThat(cache.stats().hitCount() - hits).isEqualTo(4);
    }

    @Test
    void testScanReadsAdjacentBlocksTogether()
    {
        byte[] file = new HandmadeHFile(Writer.HUDI, false, 100, 1).write(numbered(10_000, 1000));
        RecordingBytes bytes = new RecordingBytes(file);
        assertThat(scan(open(bytes), ALL)).hasSize(10_000);
        List<Integer> reads = bytes.takeReads();
        assertThat(reads).hasSize(3).allMatch(size -> size <= 8 << 20);
        assertThat(reads.stream().mapToInt(Integer::intValue).sum()).isEqualTo(file.length);

        assertThat(scan(open(bytes), point(0).union(point(5000)))).hasSize(2);
        assertThat(bytes.takeReads()).hasSize(3).allMatch(size -> size <= 128 << 10);
    }

    @Test
    void testSmallFileTakesOneRead()
    {
        RecordingBytes bytes = new RecordingBytes(new HandmadeHFile(Writer.HBASE, true, 5, 2).write(numbered(100, 10)));
        assertThat(scan(open(bytes), ALL)).hasSize(100);
        assertThat(bytes.takeReads()).hasSize(1);
    }

    @Test
    void testRefusals()
    {
        byte[] file = new HandmadeHFile(Writer.HBASE, false, 5, 1).write(numbered(10, 10));
        int trailer = file.length - 4096;
        assertRefused(file, 60, 'X', "fails its checksum");
        assertRefused(file, 7, 'E', "data block encoding");
        assertRefused(file, file.length - 1, 2, "HFile version 2");
        assertRefused(file, trailer + 8 + file[trailer + 8], 6, "compression ZSTD");
        assertRefused(file, trailer + 7 + file[trailer + 8], 13 << 3, "encryption");
        assertRefused(file, trailer + 4 + file[trailer + 8], 11, "trailer counts 11");
    }

    @Test
    void testDamage()
    {
        Map<String, List<String>> model = numbered(40, 3);
        for (Writer writer : ImmutableList.of(Writer.HBASE, Writer.HUDI)) {
            for (boolean gzip : new boolean[] {false, true}) {
                int refused = Mutations.assertFailsCleanly(new HandmadeHFile(writer, gzip, 3, 3).write(model), 1, 1500, damaged -> {
                    HFileReader reader = open(new RecordingBytes(damaged));
                    scan(reader, point(7).union(point(33)));
                    List<Row> rows = scan(reader, ALL);
                    if (gzip || writer == Writer.HBASE) {
                        assertThat(rows).isEqualTo(rows(model));
                    }
                });
                assertThat(refused).isGreaterThan(500);
            }
        }
    }

    /**
     * It holds Hudi's bloom filter, for which a scan has no use.
     */
    private static Slice metaBlock(byte[] file)
    {
        BlockDecoder decoder = new BlockDecoder("file", Trailer.parse("file", wrappedBuffer(file, file.length - Trailer.SIZE, Trailer.SIZE)).gzip());
        int offset = Bytes.indexOf(file, Longs.toByteArray(BlockKind.META.magic()));
        Slice rest = wrappedBuffer(file, offset, file.length - offset);
        return wrappedBuffer(decoder.payload(rest.slice(0, decoder.storedSize(rest, offset)), offset, BlockKind.META));
    }

    private static void assertRefused(byte[] file, int position, int value, String message)
    {
        byte[] changed = file.clone();
        changed[position] = (byte) value;
        assertThatThrownBy(() -> scan(open(new RecordingBytes(changed)), ALL))
                .isInstanceOf(TrinoException.class)
                .hasMessageContainingAll("File recorded", message);
    }

    private static List<Row> assertFindsEachKey(HFileReader reader)
    {
        List<Row> rows = scan(reader, ALL);
        assertThat(rows).hasSize(toIntExact(reader.entryCount()));
        for (int index = 0; index < rows.size(); index += 1 + rows.size() / 10) {
            Slice key = rows.get(index).key();
            assertThat(scan(reader, ValueSet.of(VARCHAR, key))).isEqualTo(rows.stream().filter(row -> row.key().equals(key)).toList());
        }
        return rows;
    }

    private static ValueSet randomKeys(String prefix, Random random)
    {
        ValueSet keys = ValueSet.none(VARCHAR);
        for (int parts = random.nextInt(6); parts > 0; parts--) {
            Slice key = utf8Slice(randomKey(prefix, random));
            keys = keys.union(switch (random.nextInt(4)) {
                case 0 -> ValueSet.ofRanges(prefixRange(key));
                case 1 -> ValueSet.ofRanges(Range.greaterThan(VARCHAR, key)).intersect(ValueSet.ofRanges(Range.lessThanOrEqual(VARCHAR, utf8Slice(randomKey(prefix, random)))));
                default -> ValueSet.of(VARCHAR, key);
            });
        }
        return random.nextInt(8) == 0 ? keys.complement() : keys;
    }

    private static String randomKey(String prefix, Random random)
    {
        return prefix + random.ints(random.nextInt(4), 0, ALPHABET.size()).mapToObj(ALPHABET::get).collect(joining());
    }

    private static Map<String, List<String>> numbered(int count, int valueSize)
    {
        Map<String, List<String>> rows = new TreeMap<>();
        for (int index = 0; index < count; index++) {
            rows.put(key(index), ImmutableList.of("v".repeat(valueSize)));
        }
        return rows;
    }

    private static String key(int index)
    {
        return "key" + (100_000 + index);
    }

    private static ValueSet point(int index)
    {
        return ValueSet.of(VARCHAR, utf8Slice(key(index)));
    }

    private static HFileReader open(FileBytes bytes)
    {
        return HFileReader.open(bytes, HFileBlockCache.disabled(), "file");
    }

    private static List<Row> rows(Map<String, List<String>> model)
    {
        List<Row> rows = new ArrayList<>();
        model.forEach((key, values) -> values.forEach(value -> rows.add(new Row(utf8Slice(key), utf8Slice(value)))));
        return rows;
    }

    private static List<Row> scan(HFileReader reader, ValueSet keys)
    {
        List<Row> rows = new ArrayList<>();
        HFileScanner scanner = reader.scan(keys);
        for (HFileEntries entries = scanner.next(); entries != null; entries = scanner.next()) {
            assertThat(entries.count()).isPositive();
            for (int index = 0; index < entries.count(); index++) {
                rows.add(new Row(
                        wrappedBuffer(Arrays.copyOfRange(entries.data(), entries.keyStarts()[index], entries.keyEnds()[index])),
                        wrappedBuffer(Arrays.copyOfRange(entries.data(), entries.valueStarts()[index], entries.valueEnds()[index]))));
            }
        }
        return rows;
    }

    private record Row(Slice key, Slice value) {}
}
