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
package io.hudimor.reader.log;

import com.google.common.collect.ImmutableList;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import com.google.common.primitives.Ints;
import io.airlift.slice.Slice;
import io.hudimor.reader.testing.Mutations;
import org.junit.jupiter.api.Test;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

import static io.airlift.slice.Slices.utf8Slice;
import static io.airlift.slice.Slices.wrappedBuffer;
import static java.lang.Math.min;
import static org.assertj.core.api.Assertions.assertThat;

final class TestRecordPositions
{
    @Test
    void testBitmap()
    {
        assertThat(positions(RecordPositions.fromBitmap(utf8Slice("AQAAAAAAAAAAAAAAOjAAAAIAAAAAAAEAAQAAABgAAAAcAAAAAQAFAHAR")).orElseThrow())).containsExactly(1, 5, 70000);
        assertThat(positions(RecordPositions.fromBitmap(utf8Slice("AQAAAAAAAAAAAAAAOzAAAAEAAAkAAQAKAAkA")).orElseThrow())).isEqualTo(IntStream.range(10, 20).toArray());
    }

    @Test
    void testBitmapsAgainstSortedValues()
            throws IOException
    {
        Random random = new Random(1);
        for (int round = 0; round < 60; round++) {
            long[] values = random.longs(random.nextInt(1, 10_000), 0, 1 << random.nextInt(1, 24)).sorted().distinct().toArray();
            Roaring64NavigableMap bitmap = Roaring64NavigableMap.bitmapOf(values);
            if (random.nextBoolean()) {
                bitmap.runOptimize();
            }
            assertThat(positions(RecordPositions.fromBitmap(base64(serialize(bitmap))).orElseThrow())).isEqualTo(Arrays.stream(values).mapToInt(Math::toIntExact).toArray());
        }
    }

    @Test
    void testRunsStayCompressed()
            throws IOException
    {
        Roaring64NavigableMap bitmap = new Roaring64NavigableMap();
        bitmap.addRange(0, Integer.MAX_VALUE);
        RecordPositions positions = RecordPositions.fromBitmap(base64(serialize(bitmap))).orElseThrow();
        assertThat(positions.count()).isEqualTo(Integer.MAX_VALUE);
        assertThat(positions.retainedBytes()).isLessThan(4 << 20);
    }

    @Test
    void testUnusableBitmap()
            throws IOException
    {
        for (long[] values : new long[][] {{}, {1, Integer.MAX_VALUE}, {1, 1L << 31}, {1L << 32}, {1, 1L << 32}}) {
            assertThat(RecordPositions.fromBitmap(base64(serialize(Roaring64NavigableMap.bitmapOf(values))))).isEmpty();
        }
        assertThat(RecordPositions.fromBitmap(utf8Slice("?"))).isEmpty();
        // A run that passes the end of its container
        assertThat(RecordPositions.fromBitmap(hex("0100000000000000000000003b30000001000009000100fcff0900"))).isEmpty();
    }

    @Test
    void testList()
    {
        assertThat(positions(RecordPositions.fromList(hex("00000003ac0200feffffff07")).orElseThrow())).containsExactly(300, 0, Integer.MAX_VALUE - 1);
        for (String unusable : ImmutableList.of("", "00000000", "0000000201", "000000010101", "00000001ffffffff07", "7fffffff01", "0000000180")) {
            assertThat(RecordPositions.fromList(hex(unusable))).as(unusable).isEmpty();
        }
    }

    @Test
    void testDamage()
            throws IOException
    {
        Roaring64NavigableMap sparse = Roaring64NavigableMap.bitmapOf(1, 5, 9, 70_000, 200_000);
        sparse.addRange(300_000, 300_100);
        sparse.addRange(300_200, 300_300);
        Roaring64NavigableMap dense = Roaring64NavigableMap.bitmapOf(LongStream.range(0, 5000).map(value -> value * 2).toArray());
        for (Roaring64NavigableMap bitmap : ImmutableList.of(sparse, dense)) {
            assertThat(Mutations.assertFailsCleanly(serialize(bitmap), 1, 5000, damaged -> RecordPositions.fromBitmap(base64(damaged)).ifPresent(parsed -> {
                int[] positions = positions(parsed);
                assertThat(IntStream.range(1, positions.length).allMatch(index -> positions[index - 1] < positions[index])).isTrue();
            }))).isZero();
        }
        assertThat(Mutations.assertFailsCleanly(HexFormat.of().parseHex("00000003ac0200feffffff07"), 1, 5000, damaged -> RecordPositions.fromList(base64(damaged)).ifPresent(TestRecordPositions::positions))).isZero();
    }

    private static int[] positions(RecordPositions parsed)
    {
        int[] positions = new int[parsed.count()];
        int[] batch = new int[7];
        RecordPositions.Cursor cursor = parsed.cursor();
        for (int start = 0; start < positions.length; start += batch.length) {
            int count = min(batch.length, positions.length - start);
            cursor.next(batch, count);
            System.arraycopy(batch, 0, positions, start, count);
        }
        assertThat(Ints.min(positions)).isNotNegative();
        assertThat(Ints.max(positions)).isEqualTo(parsed.maximum());
        return positions;
    }

    private static byte[] serialize(Roaring64NavigableMap bitmap)
            throws IOException
    {
        ByteArrayDataOutput output = ByteStreams.newDataOutput();
        bitmap.serializePortable(output);
        return output.toByteArray();
    }

    private static Slice hex(String digits)
    {
        return base64(HexFormat.of().parseHex(digits));
    }

    private static Slice base64(byte[] bytes)
    {
        return wrappedBuffer(Base64.getEncoder().encode(bytes));
    }
}
