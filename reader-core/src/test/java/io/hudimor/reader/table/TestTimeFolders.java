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
package io.hudimor.reader.table;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.schema.HudiType;
import org.junit.jupiter.api.Test;

import java.time.Instant;
import java.time.LocalDate;
import java.util.Optional;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Samples that fit a narrow reading of the folders, and do not prove it.
 */
final class TestTimeFolders
{
    private static final HudiType.Struct SCHEMA = new HudiType.Struct(ImmutableList.of(new Field("day", HudiType.Scalar.DATE), new Field("time", HudiType.Scalar.LONG)));

    @Test
    void testMonthProvesNoZone()
    {
        // A writer west of UTC files the first of a month under the month before
        assertThat(reading("TIMESTAMP", "day", "2024-02", day("2024-02-15")).orElseThrow().valuesIn("2024-01").includesNullableValue(day("2024-02-01"))).isTrue();
        assertThat(reading("TIMESTAMP", "day", "2024-02-15", day("2024-02-15")).orElseThrow().valuesIn("2024-01-31").includesNullableValue(day("2024-02-01"))).isFalse();
    }

    @Test
    void testMorningProvesNoZone()
    {
        // At UTC+12, a twelve-hour clock shows the hour of UTC
        TimeFolders folders = reading("TIMESTAMP", "time", "2024-07-01 03", millis("2024-07-01T03:30:00Z")).orElseThrow();
        assertThat(folders.valuesIn("2024-07-05 01").includesNullableValue(millis("2024-07-04T13:30:00Z"))).isTrue();
    }

    @Test
    void testUsersGeneratorIsNotGuessed()
    {
        assertThat(reading("USER_PROVIDED", "day", "2024-01-08", day("2024-01-08"))).isEmpty();
    }

    private static Optional<TimeFolders> reading(String generator, String field, String folder, long stored)
    {
        TableProperties properties = new TableProperties(ImmutableMap.of("hoodie.table.partition.fields", field, "hoodie.table.keygenerator.type", generator));
        return TimeFolders.fitting(properties, new PartitionScheme(properties, SCHEMA), SCHEMA.column(field).orElseThrow(), ImmutableList.of(new TimeFolders.Sample(folder, stored, stored)));
    }

    private static long day(String text)
    {
        return LocalDate.parse(text).toEpochDay();
    }

    private static long millis(String text)
    {
        return Instant.parse(text).toEpochMilli();
    }
}
