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
package io.hudimor.reader.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedMap;
import io.trino.spi.TrinoException;

import java.io.IOException;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_INVALID_METADATA;
import static java.util.Objects.requireNonNullElse;

/**
 * The versions of a table's schema-on-read schema, which tie names to ids.
 */
public final class SchemaHistory
{
    public static final SchemaHistory NONE = new SchemaHistory(new FieldIds(-1, ImmutableMap.of()), ImmutableSortedMap.of());

    private static final ObjectMapper JSON = new ObjectMapper();

    private final FieldIds current;
    private final NavigableMap<BigInteger, FieldIds> versions;
    private final Map<BigInteger, FieldNaming> namings = new ConcurrentHashMap<>();

    /**
     * @param current a commit's {@code latest_schema}
     * @param versions the content of a {@code .schemacommit} file
     */
    public record Json(String current, String versions) {}

    private SchemaHistory(FieldIds current, NavigableMap<BigInteger, FieldIds> versions)
    {
        this.current = current;
        this.versions = versions;
    }

    public static SchemaHistory parse(String table, Json json)
    {
        try {
            return new SchemaHistory(FieldIds.parse(JSON.readTree(json.current())), parseVersions(json.versions()));
        }
        catch (IOException | IllegalArgumentException e) {
            throw unparsable(table, e);
        }
    }

    /**
     * Returns the history behind a schema that was written without schema-on-read. Its fields have the ids that the last version gave their names.
     * The result is empty if nothing had changed by then, so that names suffice.
     *
     * @param bound the time of the schema, unless it is the latest
     */
    public static Optional<Json> inferCurrent(String table, String versions, HudiType.Struct schema, Optional<String> bound)
    {
        try {
            List<FieldIds> known = parseVersions(versions).entrySet().stream()
                    .filter(version -> bound.isEmpty() || version.getKey().toString().compareTo(bound.get()) <= 0)
                    .map(Map.Entry::getValue)
                    .collect(toImmutableList());
            return known.size() < 2 ? Optional.empty() : Optional.of(new Json(known.getLast().toJsonWithin(schema).toString(), versions));
        }
        catch (IOException | IllegalArgumentException e) {
            throw unparsable(table, e);
        }
    }

    private static NavigableMap<BigInteger, FieldIds> parseVersions(String json)
            throws IOException
    {
        NavigableMap<BigInteger, FieldIds> versions = new TreeMap<>();
        for (JsonNode version : JSON.readTree(json).required("schemas")) {
            versions.put(version.required("version_id").bigIntegerValue(), FieldIds.parse(version));
        }
        return versions;
    }

    private static TrinoException unparsable(String table, Exception cause)
    {
        return new TrinoException(HUDI_INVALID_METADATA, "The schema history of table %s cannot be parsed. Put back an intact copy of .hoodie/.schema".formatted(table), cause);
    }

    /**
     * @param instant of a base file's name or a log block's header
     */
    public FieldNaming namingAt(String instant)
    {
        if (versions.isEmpty() || instant.isEmpty() || !CharMatcher.inRange('0', '9').matchesAllOf(instant)) {
            return FieldNaming.BY_NAME;
        }
        // Nothing could be renamed before the history began, so older files have the names of its first version.
        Map.Entry<BigInteger, FieldIds> then = requireNonNullElse(versions.floorEntry(new BigInteger(instant)), versions.firstEntry());
        if (then.getValue().equals(current)) {
            return FieldNaming.BY_NAME;
        }
        return namings.computeIfAbsent(then.getKey(), _ -> new FieldNaming(current.fields(), then.getValue().withUnlistedFields(versions.values()).fields()));
    }
}
