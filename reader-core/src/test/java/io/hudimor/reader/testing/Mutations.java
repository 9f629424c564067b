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
package io.hudimor.reader.testing;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import com.sun.management.ThreadMXBean;
import io.trino.spi.TrinoException;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.Random;
import java.util.function.Consumer;

import static java.lang.Math.min;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

/**
 * Seeded damage to the bytes of a small file.
 */
public final class Mutations
{
    private static final long MAX_ALLOCATED_BYTES = 32 << 20;
    private static final Duration TIMEOUT = Duration.ofMinutes(2);
    private static final int[] EDGE_VALUES = {0, 1, -1, 0x7F, 0x80, 0xFFFF, 100_000_000, Integer.MAX_VALUE, Integer.MIN_VALUE};
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private Mutations() {}

    /**
     * Asserts that the reader, given damaged copies, neither hangs nor allocates much, and throws only errors of our own.
     *
     * @return how many copies it refused
     */
    public static int assertFailsCleanly(byte[] original, long seed, int rounds, Consumer<byte[]> reader)
    {
        reader.accept(original);
        return assertTimeoutPreemptively(TIMEOUT, () -> {
            Random random = new Random(seed);
            int refused = 0;
            for (int round = 0; round < rounds; round++) {
                byte[] damaged = mutate(original, random);
                long before = THREADS.getCurrentThreadAllocatedBytes();
                try {
                    reader.accept(damaged);
                }
                catch (RuntimeException | AssertionError e) {
                    if (!(e instanceof TrinoException error) || !error.getErrorCode().getName().startsWith("HUDI_")) {
                        throw new AssertionError("Seed %s, round %s".formatted(seed, round), e);
                    }
                    refused++;
                }
                assertThat(THREADS.getCurrentThreadAllocatedBytes() - before)
                        .as("bytes allocated with seed %s in round %s", seed, round)
                        .isLessThan(MAX_ALLOCATED_BYTES);
            }
            return refused;
        });
    }

    /**
     * A copy with one to three changes.
     */
    public static byte[] mutate(byte[] original, Random random)
    {
        byte[] bytes = original.clone();
        for (int changes = random.nextInt(1, 4); changes > 0 && bytes.length > 0; changes--) {
            int position = pickPosition(bytes, random);
            int length = min(random.nextInt(1, 10), bytes.length - position);
            switch (random.nextInt(12)) {
                case 0 -> bytes = Arrays.copyOf(bytes, position);
                case 1 -> bytes = Bytes.concat(Arrays.copyOf(bytes, position), Arrays.copyOfRange(bytes, position + length, bytes.length));
                case 2 -> Arrays.fill(bytes, position, position + length, (byte) (random.nextBoolean() ? 0 : 0xFF));
                case 3 -> System.arraycopy(bytes, random.nextInt(bytes.length - length + 1), bytes, position, length);
                case 4, 5 -> System.arraycopy(Ints.toByteArray(EDGE_VALUES[random.nextInt(EDGE_VALUES.length)]), 0, bytes, position, min(Integer.BYTES, bytes.length - position));
                case 6, 7, 8 -> bytes[position] = (byte) random.nextInt();
                default -> bytes[position] ^= (byte) (1 << random.nextInt(Byte.SIZE));
            }
        }
        return bytes;
    }

    // Zeros are mostly padding, so they are picked less often
    private static int pickPosition(byte[] bytes, Random random)
    {
        int position = random.nextInt(bytes.length);
        return bytes[position] == 0 ? random.nextInt(bytes.length) : position;
    }
}
