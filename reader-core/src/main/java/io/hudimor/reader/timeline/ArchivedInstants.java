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
package io.hudimor.reader.timeline;

import com.fasterxml.jackson.databind.JsonNode;
import io.hudimor.reader.format.StreamedValue;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The completed instants that have left the active timeline. The file of such an instant is the part of the archive that holds it.
 */
public interface ArchivedInstants
{
    /**
     * Returns the instants of one kind that were requested or completed at or after a time, in any order.
     */
    List<TimelineInstant> since(String time, Predicate<TimelineInstant> kind);

    /**
     * Returns the instants that were requested at or before a time, newest first. The archive is read as the stream is consumed.
     */
    Stream<TimelineInstant> upTo(String time);

    /**
     * Passes to the consumer the content that each instant's file had on the active timeline.
     */
    void read(Collection<TimelineInstant> instants, BiConsumer<TimelineInstant, JsonNode> contents);

    /**
     * Works like {@link #read}, but keeps in memory only what the parser returns. The parser must not read another timeline file.
     */
    default <T> Map<TimelineInstant, T> parse(Collection<TimelineInstant> instants, Function<StreamedValue, T> parser)
    {
        Map<TimelineInstant, T> parsed = new LinkedHashMap<>();
        read(instants, (instant, content) -> parsed.put(instant, parser.apply(StreamedValue.of(instant.file().path(), content))));
        return parsed;
    }
}
