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
package io.hudimor.reader.merge;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.LongArrayBlock;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;

import static com.google.common.base.Verify.verify;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.stream.Collectors.toCollection;

/**
 * The key index of one slice: filled with the keys of its logs, then probed with those of its base file.
 * Both times include hashing, and are divided by the rows of the base file.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(NANOSECONDS)
@OperationsPerInvocation(BenchmarkKeyIndex.BASE_ROWS)
@Fork(1)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class BenchmarkKeyIndex
{
    static final int BASE_ROWS = 500_000;
    private static final int BATCH_ROWS = 8192;

    public enum KeyKind
    {
        NUMBER,
        DIGITS,
        UUID,
    }

    @Param
    public KeyKind keyKind = KeyKind.NUMBER;

    @Param({"1000", "10", "1"})
    public int updatedOneIn = 10;

    private List<Block> logKeys = ImmutableList.of();
    private List<Block> baseKeys = ImmutableList.of();
    private KeyIndex filled = new HashKeyIndex(false);

    @Setup
    public void setup()
    {
        List<Integer> rows = IntStream.range(0, BASE_ROWS).boxed().collect(toCollection(ArrayList::new));
        baseKeys = batches(rows);
        Collections.shuffle(rows, new Random(1));
        logKeys = batches(rows.subList(0, BASE_ROWS / updatedOneIn));
        filled = new HashKeyIndex(keyKind != KeyKind.NUMBER);
        addLogKeys(filled);
        verify(probe() == BASE_ROWS / updatedOneIn, "The index finds the wrong number of keys");
    }

    @Benchmark
    public int fill()
    {
        KeyIndex index = new HashKeyIndex(keyKind != KeyKind.NUMBER);
        addLogKeys(index);
        return index.size();
    }

    @Benchmark
    public int probe()
    {
        int found = 0;
        for (Block batch : baseKeys) {
            found += filled.find(values(batch), batch.getPositionCount()).count();
        }
        return found;
    }

    private void addLogKeys(KeyIndex index)
    {
        for (Block batch : logKeys) {
            index.reserve(batch.getPositionCount());
            index.findOrAdd(values(batch), batch.getPositionCount());
        }
    }

    private static FlatValues values(Block batch)
    {
        return batch instanceof LongArrayBlock numbers ? FlatValues.ofNumbers(numbers.getRawValues()) : FlatValues.ofKeyTexts(batch);
    }

    private List<Block> batches(List<Integer> rows)
    {
        return Lists.partition(rows, BATCH_ROWS).stream().map(this::batch).collect(toImmutableList());
    }

    private Block batch(List<Integer> rows)
    {
        BlockBuilder keys = (keyKind == KeyKind.NUMBER ? BIGINT : VARCHAR).createBlockBuilder(null, rows.size());
        for (int row : rows) {
            switch (keyKind) {
                case NUMBER -> BIGINT.writeLong(keys, row);
                case DIGITS -> VARCHAR.writeString(keys, String.valueOf(row));
                case UUID -> VARCHAR.writeString(keys, UUID.nameUUIDFromBytes(Ints.toByteArray(row)).toString());
            }
        }
        return keys.build();
    }
}
