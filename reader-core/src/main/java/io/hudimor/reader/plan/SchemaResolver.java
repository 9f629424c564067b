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
package io.hudimor.reader.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import io.hudimor.reader.schema.AvroSchemas;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.schema.HudiType.Struct;
import io.hudimor.reader.schema.MetaColumns;
import io.hudimor.reader.table.TableDescriptor;
import io.hudimor.reader.timeline.CommitMetadata;
import io.hudimor.reader.timeline.TimelineInstant;
import io.hudimor.reader.timeline.VisibleInstants;
import io.trino.spi.TrinoException;

import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

import static com.google.common.base.Strings.nullToEmpty;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.error.FileErrors.undecodable;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_INVALID_METADATA;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_UNSUPPORTED_TABLE;
import static java.util.Locale.ENGLISH;

/**
 * Finds the schema that a table had after some instants.
 */
final class SchemaResolver
{
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String CREATE_SCHEMA = "hoodie.table.create.schema";
    private static final Set<HudiType> TYPES_OF_FOLDERS = ImmutableSet.of(Scalar.INT, Scalar.LONG, Scalar.DATE, Scalar.BOOLEAN);
    private static final String NO_COLUMNS = "{\"type\":\"record\",\"name\":\"empty\",\"fields\":[]}";

    private final HudiTable table;
    private final List<TimelineInstant> newestFirst;
    private final Optional<String> bound;

    SchemaResolver(HudiTable table, VisibleInstants visible)
    {
        this.table = table;
        this.bound = visible.bound();
        this.newestFirst = table.timeline().completedWrites().reversed().stream().filter(write -> visible.contains(write.time())).collect(toImmutableList());
    }

    TableDescriptor describe()
    {
        SchemaHistorySearch history = SchemaHistorySearch.startSearch(table);
        // Compaction and clustering can carry a stale schema.
        Optional<CommitMetadata> source = commits().filter(commit -> commit.schema().isPresent() && !commit.isTableService()).findFirst();
        Optional<WrittenSchema> written = newestFirst.stream().map(write -> WrittenSchema.of(table, write)).flatMap(Optional::stream).findFirst();
        String schema = source.flatMap(CommitMetadata::schema)
                .or(() -> table.properties().get(CREATE_SCHEMA))
                .or(() -> written.flatMap(WrittenSchema::avro))
                .or(() -> commits().flatMap(commit -> commit.schema().stream()).findFirst())
                .orElse(NO_COLUMNS);
        if (schema.equals(NO_COLUMNS) && written.isPresent()) {
            throw new TrinoException(HUDI_INVALID_METADATA, "Table %s has rows, but neither its commits nor its files have its schema. Write to it once with Hudi".formatted(table.location()));
        }
        String whole = withHudiColumns(schema, written.or(this::writtenAtAnyTime).map(WrittenSchema::hasOperation).orElse(false));
        return new TableDescriptor(
                table.location().toString(),
                table.properties().without(CREATE_SCHEMA),
                whole,
                source.flatMap(CommitMetadata::fieldIds).map(history::withCurrent).or(() -> history.inferCurrent(whole, bound)));
    }

    private Stream<CommitMetadata> commits()
    {
        // The latest version always has active commits, and must not depend on the archive.
        Stream<TimelineInstant> archived = bound.stream().flatMap(time -> table.archived().upTo(time)).filter(TimelineInstant::isWrite);
        return Stream.concat(newestFirst.stream().map(table::commit), archived.mapMulti((write, commits) ->
                table.archived().parse(ImmutableList.of(write), CommitMetadata::from).values().forEach(commits)));
    }

    private Optional<WrittenSchema> writtenAtAnyTime()
    {
        return table.timeline().completedWrites().reversed().stream().flatMap(write -> WrittenSchema.of(table, write).stream()).findFirst();
    }

    private String withHudiColumns(String schema, boolean hasOperation)
    {
        AvroSchemas.Parsed parsed = AvroSchemas.parse("the latest commit of " + table.location(), schema);
        Struct declared = parsed.tableType();
        checkNamesDiffer(declared);
        ObjectNode record;
        try {
            record = (ObjectNode) JSON.readTree(parsed.schema().toString());
        }
        catch (IOException e) {
            throw undecodable(table.location().toString(), e);
        }
        JsonNode ownFields = record.path("fields");
        ArrayNode fields = record.putArray("fields");
        if (table.properties().hasMetaColumns()) {
            MetaColumns.LEADING.forEach(name -> addText(fields, name));
        }
        if (hasOperation || declared.field(MetaColumns.OPERATION).isPresent()) {
            addText(fields, MetaColumns.OPERATION);
        }
        for (JsonNode field : ownFields) {
            String name = field.path("name").asText();
            if (!MetaColumns.LEADING.contains(name) && !name.equals(MetaColumns.OPERATION)) {
                fields.add(field);
            }
        }
        if (table.properties().dropsPartitionColumns()) {
            table.properties().partitionFields().stream().filter(name -> declared.column(name).isEmpty()).forEach(name -> declaredAtCreation(name)
                    .ifPresentOrElse(fields::add, () -> addText(fields, name)));
        }
        return record.toString();
    }

    /**
     * Returns a dropped partition column as the table was created with it, if a folder can give a value of its type.
     */
    private Optional<JsonNode> declaredAtCreation(String name)
    {
        AvroSchemas.Parsed created = table.properties().get(CREATE_SCHEMA).map(schema -> AvroSchemas.parse(table.location().toString(), schema)).orElse(null);
        if (created == null || created.schema().getField(name) == null || !TYPES_OF_FOLDERS.contains(created.tableType().field(name).orElseThrow().type())) {
            return Optional.empty();
        }
        ObjectNode field = JSON.createObjectNode().put("name", name).put("doc", nullToEmpty(created.schema().getField(name).doc()));
        field.putArray("type").add("null").addRawValue(new RawValue(AvroSchemas.withoutNull(created.schema().getField(name).schema()).toString()));
        return Optional.of(field);
    }

    private static void addText(ArrayNode fields, String name)
    {
        fields.addObject().put("name", name).putArray("type").add("null").add("string");
    }

    private void checkNamesDiffer(Struct schema)
    {
        Set<String> names = new HashSet<>();
        for (Field field : schema.fields()) {
            if (!names.add(field.name().toLowerCase(ENGLISH))) {
                throw new TrinoException(HUDI_UNSUPPORTED_TABLE, "Table %s has several columns named %s, apart from case, which Trino cannot tell apart. Rename one"
                        .formatted(table.location(), field.name()));
            }
        }
    }
}
