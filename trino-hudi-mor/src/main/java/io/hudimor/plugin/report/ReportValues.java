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
package io.hudimor.plugin.report;

import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import org.jspecify.annotations.Nullable;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

import static io.trino.spi.type.DateTimeEncoding.packDateTimeWithZone;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;
import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * Values in the forms that the rows of a system table take.
 */
public final class ReportValues
{
    private ReportValues() {}

    public static @Nullable Long timestamp(Optional<Instant> time)
    {
        return time.map(moment -> packDateTimeWithZone(moment.toEpochMilli(), UTC_KEY)).orElse(null);
    }

    public static Block texts(List<String> texts)
    {
        BlockBuilder array = VARCHAR.createBlockBuilder(null, texts.size());
        texts.forEach(text -> VARCHAR.writeString(array, text));
        return array.build();
    }
}
