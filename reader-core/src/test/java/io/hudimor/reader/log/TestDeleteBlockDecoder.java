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
import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import io.airlift.slice.Slice;
import io.hudimor.reader.storage.FileBytes;
import io.hudimor.reader.testing.CorpusLogBlock;
import io.hudimor.reader.testing.Mutations;
import io.hudimor.reader.testing.RecordingBytes;
import io.trino.spi.TrinoException;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.junit.jupiter.api.Test;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;

import static io.airlift.slice.Slices.EMPTY_SLICE;
import static io.airlift.slice.Slices.utf8Slice;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestDeleteBlockDecoder
{
    // Written by the serializer of Hudi 0.12.3, in the time zone of Tokyo
    private static final byte[] KRYO_RECORDS = Base64.getMimeDecoder().decode(
            """
            AQBbTG9yZy5hcGFjaGUuaHVkaS5jb21tb24ubW9kZWwuRGVsZXRlUmVjb3JkuwEVAQFvcmcuYXBhY2hlLmh1ZGkuY29tbW9uLm1vZGVsLkRlbGV0ZVJlY29y
            5AEBAm9yZy5hcGFjaGUuaHVkaS5jb21tb24ubW9kZWwuSG9vZGllS2X5AQGCcAFrsAIAAQEBAQIBBQFrsQn///////////8BAQEBAgEFAWuyBD/AAAABAQEB
            AgEAAWuzCsACAAAAAAAAAQEBAQIBBQFrtAUBAQEBAQIBBQFrtQMBc2hhcmXkAQEBAQIBBQFrtgMWAQEBAQIBBQFrtwwBA8OpAQEBAQIBBQFruAEDamF2YS5t
            YXRoLkJpZ0RlY2ltYewBA8/HBgEBAQECAQUBa7kBBGphdmEudGltZS5Mb2NhbERhdOUB5A8BAgEBAQECAQUBazGwAQVqYXZhLnNxbC5EYXTlAYDD+4z2LQEB
            AQECAQUBazGxAQZqYXZhLnNxbC5UaW1lc3RhbfABrvb/////////AQEBAQIBBQFrMbII/tQBAQEBAgEFAWsxswb9AQEBAQIBBQFrMbQAAQEDAQEeAQEBAQII
            Ag4BAQEBAgEBgQGFYcOp7aC97biAAgIBAQEBAgEFAccBeHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4eHh4
            eHh4eHh4eHh4eHh4eAIE
            """);
    private static final byte[] KRYO_KEYS = Base64.getMimeDecoder().decode(
            """
            AQBbTG9yZy5hcGFjaGUuaHVkaS5jb21tb24ubW9kZWwuSG9vZGllS2V5uwEEAQFvcmcuYXBhY2hlLmh1ZGkuY29tbW9uLm1vZGVsLkhvb2RpZUtl+QEBgnAB
            a7EBAQEEAYJ6AQED
            """);
    private static final byte[] KRYO_UUID = Base64.getMimeDecoder().decode(
            """
            AQBbTG9yZy5hcGFjaGUuaHVkaS5jb21tb24ubW9kZWwuRGVsZXRlUmVjb3JkuwECAQFvcmcuYXBhY2hlLmh1ZGkuY29tbW9uLm1vZGVsLkRlbGV0ZVJlY29y
            5AEBAm9yZy5hcGFjaGUuaHVkaS5jb21tb24ubW9kZWwuSG9vZGllS2X5AQGCcAFrsQEDamF2YS51dGlsLlVVScQBBAI=
            """);
    private static final int POSITIONS_HEADER = 5;

    @Test
    void testCorpus()
            throws IOException
    {
        Set<DeleteValueKind> kinds = new HashSet<>();
        int withPositions = 0;
        for (CorpusLogBlock block : CorpusLogBlock.ofType(CorpusLogBlock.DELETE_TYPE)) {
            List<Delete> deletes = decode(FileBytes.inMemory(block.file(), block.content()));
            deletes.forEach(delete -> kinds.add(delete.value().kind()));
            Slice positions = block.header().get(POSITIONS_HEADER);
            if (positions != null) {
                assertThat(RecordPositions.fromBitmap(positions).orElseThrow().count()).isEqualTo(deletes.size());
                withPositions++;
            }
        }
        assertThat(kinds).contains(DeleteValueKind.INT, DeleteValueKind.LONG, DeleteValueKind.DECIMAL, DeleteValueKind.TUPLE);
        assertThat(withPositions).isPositive();
    }

    @Test
    void testKryoRecords()
    {
        Delete first = number("k0", DeleteValueKind.INT, 0);
        Delete decimal = value("k8", DeleteValueKind.DECIMAL, new BigDecimal("-12.345"));
        long day = LocalDate.of(2020, 1, 2).toEpochDay();
        assertThat(decode(2, KRYO_RECORDS)).containsExactly(
                first,
                number("k1", DeleteValueKind.LONG, Long.MIN_VALUE),
                value("k2", DeleteValueKind.FLOAT, 1.5f),
                value("k3", DeleteValueKind.DOUBLE, -2.25),
                value("k4", DeleteValueKind.BOOLEAN, true),
                value("k5", DeleteValueKind.STRING, utf8Slice("shared")),
                value("k6", DeleteValueKind.STRING, utf8Slice("shared")),
                value("k7", DeleteValueKind.STRING, utf8Slice("é")),
                decimal,
                number("k9", DeleteValueKind.DATE, day),
                number("k10", DeleteValueKind.DATE, day),
                number("k11", DeleteValueKind.TIMESTAMP_MICROS, -1_234_000),
                number("k12", DeleteValueKind.INT, -300),
                number("k13", DeleteValueKind.INT, -3),
                number("k14", DeleteValueKind.NULL, 0),
                first,
                decimal,
                number("k1", DeleteValueKind.INT, 7),
                number("aé\uD83D\uDE00", DeleteValueKind.INT, 1),
                number("x".repeat(70), DeleteValueKind.INT, 2));
    }

    @Test
    void testKryoKeys()
    {
        assertThat(decode(1, KRYO_KEYS)).containsExactly(number("k1", DeleteValueKind.INT, 0), number("z", DeleteValueKind.INT, 0), number("k1", DeleteValueKind.INT, 0));
    }

    @Test
    void testAvroValues()
    {
        assertThat(decode(3, avroValues())).containsExactly(
                number("a", DeleteValueKind.NULL, 0),
                value("b", DeleteValueKind.BOOLEAN, true),
                number("c", DeleteValueKind.INT, -1),
                number("d", DeleteValueKind.LONG, Long.MIN_VALUE),
                value("e", DeleteValueKind.FLOAT, 1.5f),
                value("f", DeleteValueKind.DOUBLE, -2.25),
                value("g", DeleteValueKind.BYTES, utf8Slice("x")),
                value("h", DeleteValueKind.STRING, EMPTY_SLICE),
                number("i", DeleteValueKind.DATE, 2),
                value("j", DeleteValueKind.DECIMAL, BigDecimal.valueOf(-2, 15)),
                number("k", DeleteValueKind.TIME_MICROS, 3),
                number("l", DeleteValueKind.TIMESTAMP_MICROS, 4),
                value("m", DeleteValueKind.TUPLE, ImmutableList.of(new DeleteValue(DeleteValueKind.DATE, 5, null), new DeleteValue(DeleteValueKind.STRING, 0, utf8Slice("y")))));
    }

    @Test
    void testLargeAvroBlockIsStreamed()
            throws IOException
    {
        ByteArrayOutputStream payload = new ByteArrayOutputStream();
        BinaryEncoder encoder = EncoderFactory.get().blockingBinaryEncoder(payload, null);
        List<Delete> expected = new ArrayList<>();
        Random random = new Random(1);
        encoder.writeArrayStart();
        encoder.setItemCount(10_000);
        for (int index = 0; index < 10_000; index++) {
            Delete delete = number(index + "k".repeat(random.nextInt(1000)), DeleteValueKind.LONG, random.nextLong());
            expected.add(delete);
            encoder.startItem();
            encoder.writeIndex(1);
            encoder.writeString(delete.key());
            encoder.writeIndex(1);
            encoder.writeString("p".repeat(random.nextInt(1000)));
            encoder.writeIndex(3);
            encoder.writeLong(delete.value().number());
        }
        encoder.writeArrayEnd();
        encoder.flush();

        RecordingBytes content = content(3, payload.toByteArray());
        assertThat(decode(content)).isEqualTo(expected);
        assertThat(content.takeReads()).hasSize(3).allMatch(size -> size <= 4 << 20);
    }

    @Test
    void testRefusals()
    {
        assertRefused(2, KRYO_UUID, "the Java class java.util.UUID");
        assertRefused(1, KRYO_RECORDS, "wrong class");
        assertRefused(4, new byte[1], "delete block version 4");
        assertRefused(3, HexFormat.of().parseHex("0200000000"), "a null record key");
        assertRefused(3, new byte[2], "bytes after its last entry");
    }

    @Test
    void testDamage()
    {
        ImmutableMap.of(1, KRYO_KEYS, 2, KRYO_RECORDS, 3, avroValues()).forEach((version, payload) ->
                assertThat(Mutations.assertFailsCleanly(payload, version, 4000, damaged -> decode(version, damaged))).isGreaterThan(1000));
    }

    // Handmade: one entry for each branch of the union
    private static byte[] avroValues()
    {
        List<String> values = ImmutableList.of("00", "0201", "0401", "06ffffffffffffffffff01", "080000c03f", "0a00000000000002c0", "0c0278", "0e00", "1004", "1202fe", "1406", "1608", "180204180a0e027900");
        StringBuilder hex = new StringBuilder("1a");
        for (int index = 0; index < values.size(); index++) {
            hex.append("0202%02x00%s".formatted('a' + index, values.get(index)));
        }
        return HexFormat.of().parseHex(hex.append("00"));
    }

    private static void assertRefused(int version, byte[] payload, String message)
    {
        assertThatThrownBy(() -> decode(version, payload)).isInstanceOf(TrinoException.class).hasMessageContainingAll("File recorded", message);
    }

    private static RecordingBytes content(int version, byte[] payload)
    {
        return new RecordingBytes(Bytes.concat(Ints.toByteArray(version), Ints.toByteArray(payload.length), payload));
    }

    private static List<Delete> decode(int version, byte[] payload)
    {
        return decode(content(version, payload));
    }

    private static List<Delete> decode(FileBytes content)
    {
        List<Delete> deletes = new ArrayList<>();
        DeleteBlockDecoder decoder = new DeleteBlockDecoder(content);
        for (DeleteEntries entries = decoder.next(4); entries != null; entries = decoder.next(4)) {
            assertThat(entries.count()).isBetween(1, 4);
            for (int index = 0; index < entries.count(); index++) {
                deletes.add(new Delete(entries.keys().getSlice(index).toStringUtf8(), entries.valueAt(index)));
            }
        }
        return deletes;
    }

    private static Delete number(String key, DeleteValueKind kind, long number)
    {
        return new Delete(key, new DeleteValue(kind, number, null));
    }

    private static Delete value(String key, DeleteValueKind kind, Object value)
    {
        return new Delete(key, new DeleteValue(kind, 0, value));
    }

    private record Delete(String key, DeleteValue value) {}
}
