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

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import io.airlift.slice.Slice;
import io.hudimor.reader.testing.Mutations;
import org.junit.jupiter.api.Test;

import java.util.Base64;
import java.util.HexFormat;
import java.util.Optional;

import static io.airlift.slice.Slices.utf8Slice;
import static io.airlift.slice.Slices.wrappedBuffer;
import static org.assertj.core.api.Assertions.assertThat;

final class TestKeyBloomFilter
{
    private static final Optional<String> DYNAMIC = Optional.of("DYNAMIC_V0");
    private static final Slice KEY = utf8Slice("key1");
    // Handmade: one hash over 16 bits. The key hashes to -763656453, and so to bit 5.
    private static final byte[] HEADER = HexFormat.of().parseHex("ffffffff000000010100000010");
    private static final byte[] HIT = Bytes.concat(HEADER, new byte[] {1 << 5, 0});
    private static final byte[] MISS = Bytes.concat(HEADER, new byte[] {~(1 << 5), -1});

    @Test
    void testHash()
    {
        assertThat(KeyBloomFilter.murmur(KEY, 0)).isEqualTo(-763656453);
        assertThat(KeyBloomFilter.murmur(utf8Slice("TXN-015"), 0)).isEqualTo(-1271160543);
        assertThat(KeyBloomFilter.murmur(utf8Slice("é"), 0)).isEqualTo(-384040333);
    }

    @Test
    void testAnyRowAccepts()
    {
        assertThat(parse(HIT, Optional.empty()).orElseThrow().mightContain(KEY)).isTrue();
        assertThat(parse(MISS, Optional.of("SIMPLE")).orElseThrow().mightContain(KEY)).isFalse();
        assertThat(parse(dynamic(MISS, HIT), DYNAMIC).orElseThrow().mightContain(KEY)).isTrue();
        assertThat(parse(dynamic(MISS, MISS), DYNAMIC).orElseThrow().mightContain(KEY)).isFalse();
    }

    @Test
    void testUnusable()
    {
        assertThat(parse(HIT, Optional.of("OTHER"))).isEmpty();
        assertThat(parse(HIT, DYNAMIC)).isEmpty();
        assertThat(parse(dynamic(HIT), Optional.empty())).isEmpty();
        assertThat(parse(dynamic(), DYNAMIC)).isEmpty();
        assertThat(KeyBloomFilter.parse(utf8Slice("not base64"), DYNAMIC)).isEmpty();
        assertThat(Mutations.assertFailsCleanly(dynamic(MISS, HIT), 1, 5000, damaged -> parse(damaged, DYNAMIC).ifPresent(filter -> filter.mightContain(KEY)))).isZero();
    }

    private static byte[] dynamic(byte[]... rows)
    {
        return Bytes.concat(HEADER, new byte[8], Ints.toByteArray(rows.length), Bytes.concat(rows));
    }

    private static Optional<KeyBloomFilter> parse(byte[] filter, Optional<String> type)
    {
        return KeyBloomFilter.parse(wrappedBuffer(Base64.getEncoder().encode(filter)), type);
    }
}
