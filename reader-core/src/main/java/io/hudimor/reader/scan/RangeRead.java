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
package io.hudimor.reader.scan;

import io.hudimor.reader.timeline.InstantRange;

import java.util.Optional;

import static java.util.Locale.ENGLISH;

/**
 * The part of a {@link Scan} that asks what happened between two instants.
 */
public record RangeRead(Kind kind, InstantRange instants)
{
    public enum Kind
    {
        INCREMENTAL,
        TABLE_CHANGES,
        /**
         * Each key has at most one row, which leads from the start of the range to its end.
         */
        NET_CHANGES,
        /**
         * Every row of the table at the end of the range is an insert.
         */
        SNAPSHOT,
    }

    Optional<String> snapshotTime()
    {
        return instants.end().filter(_ -> kind == Kind.SNAPSHOT);
    }

    @Override
    public String toString()
    {
        return kind.name().toLowerCase(ENGLISH) + " " + instants;
    }
}
