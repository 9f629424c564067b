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

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Ints;
import io.airlift.slice.Slice;
import io.hudimor.reader.format.ColumnarFile;
import io.hudimor.reader.format.FileFormat;
import io.hudimor.reader.format.FormatOptions;
import io.hudimor.reader.log.LogBlock.Header;
import io.hudimor.reader.log.LogBlock.Kind;
import io.hudimor.reader.slice.DataFileName;
import io.hudimor.reader.storage.FileBytes;
import io.hudimor.reader.timeline.InstantContent;

import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

import static io.hudimor.reader.error.FileErrors.corrupt;
import static io.hudimor.reader.error.FileErrors.unsupported;

/**
 * A log of table version 10: a plain file of the base format, with a block header in its footer.
 */
final class NativeLog
{
    private static final String PREFIX = "hudi.log.format.";
    private static final String VERSION = "VERSION";
    private static final int LATEST_VERSION = 2;

    private NativeLog() {}

    static ColumnarFile open(FileBytes log, FormatOptions options)
    {
        return FileFormat.ofExtension(log.name(), log.name().substring(log.name().lastIndexOf('.') + 1)).open(log, options);
    }

    static LogBlock describe(DataFileName name, int index, FileBytes log, Optional<String> positionsFor, FormatOptions options)
    {
        Function<String, Optional<String>> footer = footer(open(log, options));
        footer.apply(VERSION).ifPresent(version -> {
            Integer number = Ints.tryParse(version.strip());
            if (number == null || number > LATEST_VERSION) {
                throw unsupported(log.name(), "native log format version " + version);
            }
        });
        Map<Header, String> headers = new EnumMap<>(Header.class);
        headers.put(Header.INSTANT_TIME, name.instant());
        for (Header header : Header.values()) {
            footer.apply(header.name()).ifPresent(value -> headers.put(header, value));
        }
        if (headers.remove(Header.SCHEMA) == null) {
            throw corrupt(log.name(), "its footer has no " + PREFIX + Header.SCHEMA);
        }
        Optional<RecordPositions> positions = LogBlock.takePositions(headers, positionsFor).flatMap(RecordPositions::fromList);
        return new LogBlock(log.name(), index, name.kind() == DataFileName.Kind.NATIVE_DATA ? Kind.NATIVE_DATA : Kind.NATIVE_DELETES, headers, 0, log.length(), 0, positions);
    }

    private static Function<String, Optional<String>> footer(ColumnarFile file)
    {
        Optional<Slice> single = file.metadata(PREFIX + "metadata");
        if (single.isEmpty()) {
            return name -> file.metadata(PREFIX + name).map(Slice::toStringUtf8);
        }
        JsonNode json = InstantContent.parse(file.name(), single.get());
        return name -> Optional.ofNullable(json.get(name)).filter(value -> !value.isNull()).map(JsonNode::asText);
    }
}
