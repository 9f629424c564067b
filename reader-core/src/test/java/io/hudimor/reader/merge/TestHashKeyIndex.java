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

import io.trino.spi.block.VariableWidthBlockBuilder;
import org.junit.jupiter.api.Test;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static io.trino.spi.type.VarcharType.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;

final class TestHashKeyIndex
{
    @Test
    void testAgainstMap()
    {
        for (int seed = 0; seed < 100; seed++) {
            Random random = new Random(seed);
            HashKeyIndex index = new HashKeyIndex(true);
            Map<String, Integer> model = new LinkedHashMap<>();
            for (int batch = random.nextInt(6); batch > 0; batch--) {
                List<String> keys = similarKeys(random);
                index.reserve(keys.size());
                assertThat(index.findOrAdd(values(keys), keys.size()))
                        .as("seed %s", seed)
                        .containsExactly(keys.stream().mapToInt(key -> model.computeIfAbsent(key, _ -> model.size())).toArray());
            }

            List<String> probes = similarKeys(random);
            KeyIndex.Matches matches = index.find(values(probes), probes.size());
            int[] known = IntStream.range(0, probes.size()).filter(probe -> model.containsKey(probes.get(probe))).toArray();
            assertThat(Arrays.copyOf(matches.indexes(), matches.count())).as("seed %s", seed).containsExactly(known);
            assertThat(Arrays.copyOf(matches.numbers(), matches.count())).containsExactly(Arrays.stream(known).map(probe -> model.get(probes.get(probe))).toArray());

            FlatValues expected = values(new ArrayList<>(model.keySet()));
            FlatValues exported = index.keys();
            for (int number = 0; number < model.size(); number++) {
                assertThat(exported.compare(number, expected, number)).isZero();
                assertThat(exported.hash(number)).isEqualTo(expected.hash(number));
            }
        }
    }

    @Test
    void testEqualHashesDoNotMakeEqualKeys()
    {
        for (int length = 1; length < 50; length++) {
            FlatValues key = values(List.of("k".repeat(length)));
            byte[] written = new byte[key.writtenSize(0)];
            key.write(0, written, 0);
            assertThat(key.isWrittenAt(0, written, 0)).isTrue();
            for (int changed = 0; changed < written.length; changed++) {
                written[changed] ^= 1;
                assertThat(key.isWrittenAt(0, written, 0)).as("byte %s of a key of %s", changed, length).isFalse();
                written[changed] ^= 1;
            }
        }
    }

    // They differ in their length or in one letter
    private static List<String> similarKeys(Random random)
    {
        return Stream.generate(() -> "k".repeat(random.nextInt(20)) + "x" + "k".repeat(random.nextInt(20))).limit(random.nextInt(1, 300)).toList();
    }

    private static FlatValues values(List<String> keys)
    {
        VariableWidthBlockBuilder block = VARCHAR.createBlockBuilder(null, keys.size());
        keys.forEach(key -> VARCHAR.writeString(block, key));
        return FlatValues.ofKeyTexts(block.build());
    }
}
