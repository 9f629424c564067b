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

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import io.hudimor.reader.log.LogBlock.Header;
import io.hudimor.reader.read.SlicePart;
import io.hudimor.reader.read.SliceScan;
import io.hudimor.reader.schema.AvroSchemas;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.table.TableDescriptor;
import io.hudimor.reader.table.TableProperties;
import io.hudimor.reader.testing.HandmadeLog;
import io.hudimor.reader.testing.HandmadeLog.Delete;
import io.hudimor.reader.testing.HandmadeSlice;
import io.trino.spi.Page;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericFixed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

import static com.google.common.collect.Iterables.getOnlyElement;
import static io.airlift.slice.Slices.utf8Slice;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_UNSUPPORTED_FILE;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_UNSUPPORTED_MERGE;
import static io.hudimor.reader.testing.HandmadeLog.avroBlock;
import static io.hudimor.reader.testing.HandmadeLog.deleteBlock;
import static io.hudimor.reader.testing.HandmadeSlice.BASE_INSTANT;
import static io.hudimor.reader.testing.HandmadeSlice.KEY;
import static io.hudimor.reader.testing.HandmadeSlice.cached;
import static io.hudimor.reader.testing.HandmadeSlice.completed;
import static io.hudimor.reader.testing.HandmadeSlice.newReaders;
import static io.hudimor.reader.testing.HandmadeSlice.row;
import static io.hudimor.reader.testing.Refusals.assertRefused;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Locale.ENGLISH;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Refusals, and the corners that random histories do not reach. The slices are handmade.
 */
final class TestMergeRules
{
    private static final Schema SCHEMA = HandmadeSlice.schema("ts long", "text string");
    private static final String DATE = "{\"type\":\"int\",\"logicalType\":\"date\"}";
    private static final String MICROS = "{\"type\":\"long\",\"logicalType\":\"timestamp-micros\"}";
    private static final Map<String, String> EVENT_TIME = ImmutableMap.of("hoodie.table.ordering.fields", "ts");

    @ParameterizedTest
    @CsvSource({
            "hoodie.table.version=6 hoodie.compaction.payload.class=com.example.Payload, com.example.Payload",
            "hoodie.record.merge.mode=CUSTOM hoodie.compaction.payload.class=com.example.Payload, com.example.Payload",
            "hoodie.table.version=6 hoodie.compaction.record.merger.strategy=1234, custom merger 1234",
            "hoodie.record.merge.mode=CUSTOM hoodie.record.merge.strategy.id=1234, custom merger 1234",
            "hoodie.record.merge.mode=CUSTOM, no payload class",
            "hoodie.record.merge.mode=VECTOR_CLOCK, VECTOR_CLOCK",
            "hoodie.table.partial.update.mode=KEEP_ALL, KEEP_ALL",
            "hoodie.record.merge.property.hoodie.payload.delete.field=text, delete marker",
            "hoodie.populate.meta.fields=false, neither stored record keys nor key fields",
            "hoodie.populate.meta.fields=false hoodie.table.recordkey.fields=gone, key field gone",
    })
    void testRefusedOnlyWithLogs(String properties, String cause)
    {
        HandmadeSlice slice = new HandmadeSlice(SCHEMA, Splitter.on(' ').withKeyValueSeparator('=').split(properties)).withBase(ImmutableList.of(row(SCHEMA, "a", 1L, "base")), 1);
        assertThat(slice.read("101")).containsExactly("[1, base]");
        slice.withLog(1, update(SCHEMA, "a", 2L, "log"));
        assertRefused(HUDI_UNSUPPORTED_MERGE, () -> slice.read("101"), "memory:///table", cause, "read_optimized");
    }

    @ParameterizedTest
    @ValueSource(strings = "Vortex")
    void testRefusedFormats(String format)
    {
        String extension = format.toLowerCase(ENGLISH);
        assertRefused(HUDI_UNSUPPORTED_FILE, () -> new HandmadeSlice(SCHEMA, EVENT_TIME).withBase(extension, new byte[100]).read(), format, "_100." + extension);
        assertRefused(HUDI_UNSUPPORTED_FILE, () -> new HandmadeSlice(SCHEMA, EVENT_TIME).withLog("group_0-0-0_101_1.log." + extension, new byte[100]).read("101"), format);
    }

    @Test
    void testRefusedRecords()
    {
        Schema partial = HandmadeSlice.schema("ts long");
        byte[] orphan = avroBlock("101", partial, ImmutableList.of(row(partial, "a", 1L)), ImmutableMap.of(Header.IS_PARTIAL, "true"));
        assertRefused(HUDI_UNSUPPORTED_MERGE, () -> new HandmadeSlice(SCHEMA, EVENT_TIME).withLog(1, orphan).read("101"), "partial update of a row");
        assertRefused(HUDI_UNSUPPORTED_MERGE, () -> new HandmadeSlice(SCHEMA, EVENT_TIME).withLog(1, update(SCHEMA, null, 1L, "")).read("101"), "no record key", ".log.1");
    }

    @ParameterizedTest
    @CsvSource({"6, '[4, log]'", "8, '[5, base]'"})
    void testModeOverridesPayloadFromVersion8(String version, String kept)
    {
        Map<String, String> properties = ImmutableMap.of(
                "hoodie.table.version", version,
                "hoodie.table.precombine.field", "ts",
                "hoodie.record.merge.mode", "EVENT_TIME_ORDERING",
                "hoodie.compaction.payload.class", "org.apache.hudi.common.model.OverwriteWithLatestAvroPayload");
        HandmadeSlice slice = new HandmadeSlice(SCHEMA, properties).withBase(ImmutableList.of(row(SCHEMA, "a", 5L, "base")), 1).withLog(1, update(SCHEMA, "a", 4L, "log"));
        assertThat(slice.read("101")).containsExactly(kept);
    }

    @Test
    void testDeleteThatCannotBeComparedWins()
    {
        HandmadeSlice slice = new HandmadeSlice(SCHEMA, ImmutableMap.of("hoodie.table.ordering.fields", "ts,text"))
                .withBase(ImmutableList.of(row(SCHEMA, "a", 5L, "a"), row(SCHEMA, "b", 5L, "b"), row(SCHEMA, "c", 5L, "c")), 3)
                .withLog(1, deleteBlock("101", ImmutableList.of(new Delete("a", 1L), new Delete("b", ImmutableList.of(1L, true)), new Delete("c", ImmutableList.of(1L, "c"))), ImmutableMap.of()));
        assertThat(slice.read("101")).containsExactly("[5, c]");
    }

    @Test
    void testNativeDeleteWithNoneOfSeveralOrderingValues()
    {
        TableProperties properties = new TableProperties(ImmutableMap.of("hoodie.table.ordering.fields", "ts,text"));
        ChangeEncoder encoder = new ChangeEncoder("table", properties, AvroSchemas.parse("table", SCHEMA.toString()).tableType(), MergeRules.of("table", properties), false);
        Page delete = new Page(writeNativeValue(VARCHAR, utf8Slice("a")), BIGINT.createNullBlock(), VARCHAR.createNullBlock());
        assertThat(encoder.ofDeleteFile("file", SourcePage.create(delete), null).flags[0] & VersionFlags.NATURAL).isEqualTo(VersionFlags.NATURAL);
    }

    @Test
    void testStaleDeleteFillsNothing()
    {
        Schema schema = HandmadeSlice.schema("ts long", "text string", "_hoodie_is_deleted boolean");
        HandmadeSlice slice = new HandmadeSlice(schema, ImmutableMap.of("hoodie.table.ordering.fields", "ts", "hoodie.table.partial.update.mode", "IGNORE_DEFAULTS"))
                .withLog(1, update(schema, "a", 5L, null, false), update(schema, "a", 1L, "deleted", true));
        assertThat(slice.read("101")).containsExactly("[5, null, false]");
    }

    @Test
    void testDeleteWithoutKeyFieldPassesKeyPredicate()
    {
        Schema schema = HandmadeSlice.schema("id long", "_hoodie_is_deleted boolean");
        HandmadeSlice slice = new HandmadeSlice(schema, ImmutableMap.of("hoodie.table.recordkey.fields", "id", "hoodie.table.keygenerator.type", "SIMPLE"))
                .withBase(ImmutableList.of(row(schema, "1", 1L, false)), 1)
                .withLog(1, update(schema, "1", null, true));
        TupleDomain<ScanColumn> predicate = TupleDomain.withColumnDomains(ImmutableMap.of(slice.column("id"), Domain.singleValue(BIGINT, 1L)));
        assertThat(slice.read(newReaders(Path.of("unused")), slice.scan(completed("101"), SlicePart.WHOLE, slice.dataColumns(), predicate, TupleDomain.all()), cached())).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"099, 0", BASE_INSTANT + ", 2"})
    void testPositionsOfAnotherFileAreIgnored(String baseInstant, int position)
    {
        HandmadeSlice slice = new HandmadeSlice(SCHEMA, EVENT_TIME)
                .withBase(ImmutableList.of(row(SCHEMA, "a", 1L, "a"), row(SCHEMA, "b", 1L, "b")), 2)
                .withLog(1, deleteBlock("101", ImmutableList.of(new Delete("b", 0)), HandmadeLog.positions(baseInstant, ImmutableList.of(position))));
        assertThat(slice.read("101")).containsExactly("[1, a]");
    }

    @Test
    void testDefaultsThatAreNotNull()
    {
        Schema schema = SchemaBuilder.record("row").fields()
                .optionalString(KEY)
                .nullableString("text", "none")
                .nullableInt("small", 1)
                .nullableInt("large", 1000)
                .nullableInt("cleared", 1)
                .endRecord();
        Function<Map<String, String>, List<String>> merged = properties -> new HandmadeSlice(schema, properties)
                .withBase(ImmutableList.of(row(schema, "a", "base", 2, 2, 2)), 1)
                .withLog(1, update(schema, "a", "none", 1, 1000, null))
                .read("101");
        assertThat(merged.apply(ImmutableMap.of("hoodie.compaction.payload.class", "org.apache.hudi.common.model.OverwriteNonDefaultsWithLatestAvroPayload")))
                .containsExactly("[base, 2, 2, null]");
        assertThat(merged.apply(ImmutableMap.of("hoodie.table.partial.update.mode", "IGNORE_DEFAULTS"))).containsExactly("[none, 2, 1000, null]");
    }

    @Test
    void testVirtualKeys()
    {
        Function<String, HandmadeSlice> table = fields -> new HandmadeSlice(SCHEMA, ImmutableMap.of(
                "hoodie.populate.meta.fields", "false",
                "hoodie.table.keygenerator.type", "COMPLEX",
                "hoodie.table.recordkey.fields", fields))
                .withBase(ImmutableList.of(row(SCHEMA, null, 1L, null), row(SCHEMA, null, 2L, ""), row(SCHEMA, null, 3L, "c")), 3);
        assertThat(table.apply("text,ts").withLog(1, deletes("text:__null__,ts:1", "text:__empty__,ts:2")).read("101")).containsExactly("[3, c]");
        assertThat(table.apply("ts").withLog(1, deletes("ts:1", "2")).read("101")).containsExactly("[3, c]");
    }

    @ParameterizedTest
    @CsvSource({"COMPLEX, a, true", "SIMPLE, 'a,b', true", "CUSTOM, 'a:SIMPLE,b:SIMPLE', true", "SIMPLE, a, false", "CUSTOM, a:SIMPLE, false"})
    void testVirtualKeyThatMayNameItsField(String generator, String partitionFields, boolean mayName)
    {
        Function<String, HandmadeSlice> table = second -> new HandmadeSlice(SCHEMA, ImmutableMap.of(
                "hoodie.populate.meta.fields", "false",
                "hoodie.table.keygenerator.type", generator,
                "hoodie.table.partition.fields", partitionFields,
                "hoodie.table.recordkey.fields", "text"))
                .withBase(ImmutableList.of(row(SCHEMA, null, 1L, "x"), row(SCHEMA, null, 2L, second)), 2);
        HandmadeSlice ambiguous = table.apply("text:y").withLog(1, deletes("text:y"));
        if (mayName) {
            assertThat(table.apply("y").withLog(1, deletes("text:x")).read("101")).containsExactly("[2, y]");
            assertThat(table.apply("text:x").withLog(1, deletes("text:text:x")).read("101")).containsExactly("[1, x]");
            assertRefused(HUDI_UNSUPPORTED_MERGE, () -> ambiguous.read("101"), "start with 'text:'");

            HandmadeSlice doubled = table.apply("text:text:x").withLog(1, deletes("text:text:x"));
            assertRefused(HUDI_UNSUPPORTED_MERGE, () -> doubled.read("101"), "start with 'text:'");

            // The row that makes it ambiguous comes after the only match, or fails the filter
            HandmadeSlice both = table.apply("text:x").withLog(1, deletes("text:x"));
            assertRefused(HUDI_UNSUPPORTED_MERGE, () -> both.read("101"), "start with 'text:'");
            TupleDomain<ScanColumn> filter = TupleDomain.withColumnDomains(ImmutableMap.of(both.column("text"), Domain.singleValue(VARCHAR, utf8Slice("x"))));
            SliceScan filtered = both.scan(HandmadeSlice.completed("101"), SlicePart.WHOLE, both.dataColumns(), filter, TupleDomain.all());
            assertRefused(HUDI_UNSUPPORTED_MERGE, () -> both.read(HandmadeSlice.newReaders(Path.of("unused")), filtered, HandmadeSlice.cached()), "start with 'text:'");
        }
        else {
            assertThat(ambiguous.read("101")).containsExactly("[1, x]");
        }
    }

    @Test
    void testKeyFieldChangedInPlace()
    {
        HandmadeSlice slice = new HandmadeSlice(SCHEMA, ImmutableMap.of("hoodie.table.keygenerator.type", "SIMPLE", "hoodie.table.recordkey.fields", "text"))
                .withBase(ImmutableList.of(row(SCHEMA, "x", 1L, "x")), 2)
                .withLog(1, avroBlock("101", SCHEMA, ImmutableList.of(row(SCHEMA, "x", 2L, "y")), ImmutableMap.of()));
        Domain x = Domain.singleValue(VARCHAR, utf8Slice("x"));
        TupleDomain<ScanColumn> filter = TupleDomain.withColumnDomains(ImmutableMap.of(slice.column("text"), x, slice.column(HandmadeSlice.KEY), x));
        SliceScan scan = slice.scan(HandmadeSlice.completed("101"), SlicePart.WHOLE, slice.dataColumns(), filter, TupleDomain.all());
        // The engine's filter then drops it
        assertThat(slice.read(HandmadeSlice.newReaders(Path.of("unused")), scan, HandmadeSlice.cached())).hasToString("[[2, y]]");
    }

    @Test
    void testOrderedDeleteAfterNaturalOneInReverseOrder()
    {
        HandmadeSlice slice = new HandmadeSlice(SCHEMA, ImmutableMap.of(
                "hoodie.record.merge.mode", "CUSTOM",
                "hoodie.record.merge.strategy.id", "00000000-0000-0000-0000-000000000000",
                "hoodie.compaction.payload.class", "org.apache.hudi.common.model.ReverseOrderHoodieRecordPayload",
                "hoodie.table.ordering.fields", "ts"))
                .withBase(ImmutableList.of(row(SCHEMA, "a", 1L, "deleted"), row(SCHEMA, "b", 1L, "kept")), 2)
                .withLog(1, deletes("a"), deleteBlock("102", ImmutableList.of(new Delete("a", 2L), new Delete("b", 2L)), ImmutableMap.of()));
        assertThat(slice.read("101", "102")).containsExactly("[1, kept]");
    }

    @Test
    void testNaturalDeleteAfterOrderedOneInReverseOrder()
    {
        HandmadeSlice slice = new HandmadeSlice(SCHEMA, payload("ReverseOrderHoodieRecordPayload", "9"))
                .withBase(ImmutableList.of(row(SCHEMA, "a", 1L, "kept")), 1)
                .withLog(1, delete("a", 2L), deletes("a"));
        // Hudi's compactor keeps the first entry, which then loses to the base row
        assertThat(slice.read("101")).containsExactly("[1, kept]");
    }

    @ParameterizedTest
    @CsvSource({
            "hoodie.table.version=5, false, true",
            "hoodie.table.version=5, true, true",
            "hoodie.table.version=5 hoodie.timeline.path=timeline, true, true",
            "hoodie.table.version=6, false, true",
            "hoodie.table.version=6, true, false",
            "hoodie.table.version=6 hoodie.timeline.path=timeline, false, false",
            "hoodie.table.version=6 hoodie.table.format=native, false, false",
            "hoodie.table.version=8, false, false",
            "hoodie.table.name=unversioned, true, true",
    })
    void testReleaseThatWrites(String stored, boolean version6ByHudi1, boolean byHudi0)
    {
        TableProperties properties = new TableProperties(Splitter.on(' ').withKeyValueSeparator('=').split(stored + " hoodie.table.precombine.field=ts"));
        MergeRule rule = MergeRules.of(new TableDescriptor("table", properties, SCHEMA.toString(), Optional.empty()), version6ByHudi1);
        assertThat(rule.preCombine().isPresent()).isEqualTo(byHudi0);
        // The two lines of releases also assume different payloads where none is stored
        assertThat(rule.precedence()).isEqualTo(byHudi0 ? MergeRule.Precedence.LATEST : MergeRule.Precedence.HIGHEST);
    }

    @Test
    void testHudi0ComparesOnlyDeletesOfTheRowsClass()
    {
        assertThat(survivesLowerDelete("6", "long", 5L, 4L)).isTrue();
        assertThat(survivesLowerDelete("6", "long", 5L, 4)).isFalse();
        assertThat(survivesLowerDelete("6", "string", "b", "a")).isFalse();
        assertThat(survivesLowerDelete("6", "{\"type\":\"string\",\"avro.java.string\":\"String\"}", "b", "a")).isTrue();
        assertThat(survivesLowerDelete("6", DATE, 5, LocalDate.ofEpochDay(4))).isFalse();
        assertThat(survivesLowerDelete("6", MICROS, 5_000L, 4_000L)).isTrue();
        assertThat(survivesLowerDelete("6", MICROS, 5_000L, Instant.ofEpochMilli(4))).isFalse();
        assertThat(survivesLowerDelete("8", DATE, 5, LocalDate.ofEpochDay(4))).isTrue();
    }

    private static boolean survivesLowerDelete(String version, String type, Object rowValue, Object deleteValue)
    {
        Schema schema = HandmadeSlice.schema("ts " + type);
        return !new HandmadeSlice(schema, payload("DefaultHoodieRecordPayload", version)).withLog(1, update(schema, "a", rowValue), delete("a", deleteValue)).read("101").isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"5000, 5, true", "5999, 5, true", "6000, 5, false", "4999, 5, true", "-5999, -5, true", "-5000, -5, true", "-4999, -5, false"})
    void testDeleteCutToMilliseconds(long rowMicros, long deleteMillis, boolean deleted)
    {
        Schema schema = HandmadeSlice.schema("ts " + MICROS);
        byte[] delete = delete("a", Instant.ofEpochMilli(deleteMillis));
        HandmadeSlice inBase = new HandmadeSlice(schema, EVENT_TIME).withBase(ImmutableList.of(row(schema, "a", rowMicros)), 1).withLog(1, delete);
        assertThat(inBase.read("101")).hasSize(deleted ? 0 : 1);
        assertThat(new HandmadeSlice(schema, EVENT_TIME).withLog(1, update(schema, "a", rowMicros), delete).read("101")).hasSize(deleted ? 0 : 1);
        // A later row of the same millisecond replaces the delete
        assertThat(new HandmadeSlice(schema, EVENT_TIME).withLog(1, delete, update(schema, "a", rowMicros)).read("101")).hasSize(rowMicros / 1000 >= deleteMillis ? 1 : 0);
    }

    @ParameterizedTest
    @CsvSource({"5, 9.1, 10.1, base", "5, 9.1, 9.1, log", "6, 9.1, 10.1, log", "6, 9.1, 9.1, base", "8, 9.1, 10.1, log", "8, 9.1, 9.1, log"})
    void testBinlogPositionsByRelease(String version, String base, String logged, String winner)
    {
        Schema schema = HandmadeSlice.schema("_event_seq string", "text string");
        HandmadeSlice slice = new HandmadeSlice(schema, payload("debezium.MySqlDebeziumAvroPayload", version))
                .withBase(ImmutableList.of(row(schema, "a", base, "base")), 1)
                .withLog(1, update(schema, "a", logged, "log"));
        assertThat(getOnlyElement(slice.read("101"))).contains(winner);
    }

    @ParameterizedTest
    @CsvSource({"6, log", "8, base"})
    void testPartialPayloadOrderedByDate(String version, String winner)
    {
        Schema schema = HandmadeSlice.schema("ts " + DATE, "text string");
        HandmadeSlice slice = new HandmadeSlice(schema, payload("PartialUpdateAvroPayload", version))
                .withBase(ImmutableList.of(row(schema, "a", 5, "base")), 1)
                .withLog(1, update(schema, "a", 4, "log"), update(schema, "a", 3, "older"));
        assertThat(getOnlyElement(slice.read("101"))).contains(winner);
    }

    /**
     * The expected order is that of the objects that Avro decodes, which are what the log scanner of Hudi 0.x compares.
     * Avro compares the bytes of a {@code fixed} as unsigned up to 1.11, the last release that Hudi 0.x runs on.
     */
    @ParameterizedTest
    @CsvSource({"fixed, 18", "fixed, 38", "bytes, 18", "bytes, 38"})
    void testHudi0OrdersLoggedDecimalsAsStored(String avroType, int precision)
    {
        Schema schema = HandmadeSlice.schema("ts " + decimal(avroType, precision), "text string");
        List<BigInteger> numbers = Stream.of("0", "1", "127", "128", "255", "256", "32768", "999999999999999999", "9223372036854775808", "18446744073709551616", "9".repeat(38))
                .filter(digits -> digits.length() <= precision)
                .flatMap(digits -> Stream.of(new BigInteger(digits), new BigInteger(digits).negate()))
                .toList();
        List<Map<String, Object>> records = new ArrayList<>();
        List<String> expected = new ArrayList<>();
        for (List<BigInteger> pair : Lists.cartesianProduct(numbers, numbers)) {
            String key = "key" + expected.size();
            Object earlier = stored(schema, pair.getFirst());
            Object later = stored(schema, pair.getLast());
            records.add(row(schema, key, earlier, "earlier"));
            records.add(row(schema, key, later, "later"));
            int order = earlier instanceof ByteBuffer bytes ? bytes.compareTo((ByteBuffer) later) : Arrays.compareUnsigned(((GenericFixed) earlier).bytes(), ((GenericFixed) later).bytes());
            expected.add(order > 0 ? "[%s, earlier]".formatted(pair.getFirst()) : "[%s, later]".formatted(pair.getLast()));
        }
        HandmadeSlice slice = new HandmadeSlice(schema, payload("DefaultHoodieRecordPayload", "6")).withLog(1, avroBlock("101", schema, records, ImmutableMap.of()));
        assertThat(slice.read("101")).containsExactlyInAnyOrderElementsOf(expected);
    }

    @ParameterizedTest
    @CsvSource({"6, 3, '[3, base]'", "6, -2, '[-1, negative]'", "8, 3, '[5, positive]'"})
    void testDecimalsMeetBaseRowAsNumbers(String version, long base, String kept)
    {
        Schema schema = HandmadeSlice.schema("ts " + decimal("fixed", 18), "text string");
        HandmadeSlice slice = new HandmadeSlice(schema, payload("DefaultHoodieRecordPayload", version))
                .withBase(ImmutableList.of(row(schema, "a", base, "base")), 1)
                .withLog(1, update(schema, "a", stored(schema, BigInteger.valueOf(-1)), "negative"), update(schema, "a", stored(schema, BigInteger.valueOf(5)), "positive"));
        assertThat(slice.read("101")).containsExactly(kept);
    }

    private static String decimal(String avroType, int precision)
    {
        String size = avroType.equals("fixed") ? "\"name\":\"number\",\"size\":%s,".formatted(precision > 18 ? 16 : 8) : "";
        return "{\"type\":\"%s\",%s\"logicalType\":\"decimal\",\"precision\":%s,\"scale\":0}".formatted(avroType, size, precision);
    }

    private static Object stored(Schema schema, BigInteger number)
    {
        Schema type = schema.getField("ts").schema().getTypes().getLast();
        return Conversions.convertToRawType(new BigDecimal(number), type, type.getLogicalType(), new Conversions.DecimalConversion());
    }

    private static Map<String, String> payload(String name, String version)
    {
        return ImmutableMap.of("hoodie.table.version", version, "hoodie.table.precombine.field", "ts", "hoodie.compaction.payload.class", "org.apache.hudi.common.model." + name);
    }

    private static byte[] delete(String key, Object ordering)
    {
        return deleteBlock("101", ImmutableList.of(new Delete(key, ordering)), ImmutableMap.of());
    }

    private static byte[] deletes(String... keys)
    {
        return deleteBlock("101", Stream.of(keys).map(key -> new Delete(key, 0)).toList(), ImmutableMap.of());
    }

    private static byte[] update(Schema schema, Object... values)
    {
        return avroBlock("101", schema, ImmutableList.of(row(schema, values)), ImmutableMap.of());
    }
}
