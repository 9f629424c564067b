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
package io.hudimor.reader.format.orc;

import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.schema.ValueCorrection;
import io.trino.orc.OrcReaderOptions;
import io.trino.orc.metadata.ColumnMetadata;
import io.trino.orc.metadata.OrcMetadataReader;
import io.trino.orc.metadata.OrcType;
import io.trino.orc.metadata.StripeFooter;

import java.io.IOException;
import java.io.InputStream;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Reads the metadata of one ORC stripe so that the instants that Hudi wrote can be recovered. Trino's reader turns them into
 * the writer's wall-clock times, two of which are equal when daylight saving ends. It is therefore given a zone whose offset never changes.
 */
final class FixedOffsetStripe
        extends OrcMetadataReader
{
    // ORC counts seconds from this time in the writer's zone.
    private static final LocalDateTime ORC_EPOCH = LocalDateTime.of(2015, 1, 1, 0, 0);

    private ZoneOffset offset = ZoneOffset.UTC;

    FixedOffsetStripe(OrcReaderOptions options)
    {
        super(options);
    }

    @Override
    public StripeFooter readStripeFooter(ColumnMetadata<OrcType> types, InputStream input, ZoneId legacyFileTimeZone)
            throws IOException
    {
        StripeFooter footer = super.readStripeFooter(types, input, legacyFileTimeZone);
        offset = footer.getTimeZone().getRules().getOffset(ORC_EPOCH);
        return new StripeFooter(footer.getStreams(), footer.getColumnEncodings(), offset.equals(ZoneOffset.UTC) ? ZoneId.of("UTC") : offset);
    }

    /**
     * Returns the correction for the stripe's timestamps. It is valid once a page of the stripe has been read.
     */
    ValueCorrection toInstants()
    {
        long micros = TimeUnit.SECONDS.toMicros(offset.getTotalSeconds());
        return type -> type == Scalar.CALENDAR_TIMESTAMP && micros != 0 ? Optional.of(value -> value - micros) : Optional.empty();
    }
}
