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
import com.google.common.cache.Cache;
import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Ints;
import io.hudimor.reader.schema.HudiType.Decimal;
import io.hudimor.reader.schema.HudiType.ListOf;
import io.hudimor.reader.schema.HudiType.MapOf;
import io.hudimor.reader.schema.HudiType.Opaque;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.schema.HudiType.Struct;
import io.hudimor.reader.schema.HudiType.Timestamp;
import io.hudimor.reader.schema.HudiType.Timestamp.Zone;
import io.hudimor.reader.schema.HudiType.Vector;
import io.trino.cache.EvictableCacheBuilder;
import io.trino.spi.type.DoubleType;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.avro.util.internal.Accessor;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

import static com.google.common.base.Strings.nullToEmpty;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.error.FileErrors.corrupt;
import static io.hudimor.reader.error.FileErrors.overLimit;
import static io.hudimor.reader.error.FileErrors.undecodable;
import static io.trino.cache.CacheUtils.uncheckedCacheGet;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.spi.type.TinyintType.TINYINT;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNullElse;

/**
 * Parses Avro record schemas and gives their types.
 */
public final class AvroSchemas
{
    public static final int MAX_DEPTH = 100;
    // Named types can be reused, so a short text can describe an enormous tree.
    private static final int MAX_NODES = 200_000;

    // Every log block repeats its schema.
    private static final Cache<String, Parsed> PARSED = EvictableCacheBuilder.newBuilder()
            .maximumWeight(4 << 20)
            .weigher((String json, Parsed _) -> json.length())
            .build();

    private final String source;
    private final boolean stored;
    private final Set<String> openRecords = new HashSet<>();
    private int nodes;

    /**
     * @param tableType with variants and vectors as such
     * @param storedType with variants and vectors as the structs and bytes that files hold
     */
    public record Parsed(Schema schema, Struct tableType, Struct storedType) {}

    private AvroSchemas(String source, boolean stored)
    {
        this.source = source;
        this.stored = stored;
    }

    /**
     * @param source the file that the text came from
     */
    public static Parsed parse(String source, String json)
    {
        try {
            return uncheckedCacheGet(PARSED, json, () -> {
                Schema schema = withoutNull(new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false).parse(json));
                if (schema.getType() != Schema.Type.RECORD) {
                    throw corrupt(source, "its schema is not a record");
                }
                return new Parsed(schema, new AvroSchemas(source, false).struct(schema, 0), new AvroSchemas(source, true).struct(schema, 0));
            });
        }
        catch (RuntimeException e) {
            throw undecodable(source, e);
        }
    }

    /**
     * Returns the one branch of a union that is not null. Any other schema is returned as it is.
     */
    public static Schema withoutNull(Schema schema)
    {
        if (!schema.isUnion()) {
            return schema;
        }
        List<Schema> branches = valueBranches(schema);
        return branches.size() == 1 ? branches.getFirst() : schema;
    }

    /**
     * Several branches read as a struct with a field for each, as in Spark and in Parquet files.
     */
    public static String memberName(int valueBranch)
    {
        return "member" + valueBranch;
    }

    public static List<Schema> valueBranches(Schema union)
    {
        return union.getTypes().stream().filter(branch -> branch.getType() != Schema.Type.NULL).collect(toImmutableList());
    }

    private Struct struct(Schema record, int depth)
    {
        ImmutableList.Builder<Field> fields = ImmutableList.builder();
        openRecords.add(record.getFullName());
        for (Schema.Field field : record.getFields()) {
            Optional<JsonNode> defaultValue = Optional.ofNullable(Accessor.defaultValue(field)).filter(value -> !value.isNull());
            fields.add(new Field(field.name(), type(field.schema(), depth + 1), defaultValue, !field.schema().isNullable()));
        }
        openRecords.remove(record.getFullName());
        return new Struct(fields.build());
    }

    private HudiType type(Schema nullable, int depth)
    {
        if (depth > MAX_DEPTH) {
            throw overLimit(source, "the nesting of the schema", depth, MAX_DEPTH);
        }
        nodes++;
        if (nodes > MAX_NODES) {
            throw overLimit(source, "the number of fields in the schema", nodes, MAX_NODES);
        }
        Schema schema = withoutNull(nullable);
        String logicalType = nullToEmpty(schema.getProp("logicalType"));
        return switch (schema.getType()) {
            case NULL -> new Opaque("null");
            case BOOLEAN -> Scalar.BOOLEAN;
            case INT -> switch (logicalType) {
                case "date" -> Scalar.DATE;
                case "time-millis" -> Scalar.TIME_MILLIS;
                default -> Scalar.INT;
            };
            case LONG -> longType(logicalType);
            case FLOAT -> Scalar.FLOAT;
            case DOUBLE -> Scalar.DOUBLE;
            case STRING, ENUM -> Scalar.STRING;
            case BYTES, FIXED -> switch (logicalType) {
                case "decimal" -> Decimal.of(intProperty(schema, "precision"), intProperty(schema, "scale"));
                case "vector" -> stored ? Scalar.BYTES : vector(schema);
                default -> Scalar.BYTES;
            };
            case ARRAY -> new ListOf(type(schema.getElementType(), depth + 1));
            case MAP -> new MapOf(Scalar.STRING, type(schema.getValueType(), depth + 1));
            case RECORD -> recordType(schema, logicalType, depth);
            case UNION -> unionType(valueBranches(schema), depth);
        };
    }

    private HudiType recordType(Schema record, String logicalType, int depth)
    {
        if (openRecords.contains(record.getFullName())) {
            return new Opaque("recursive record " + record.getName());
        }
        if (record.getFields().isEmpty()) {
            return new Opaque("record without fields");
        }
        return !stored && logicalType.equals("variant") ? Scalar.VARIANT : struct(record, depth);
    }

    private HudiType unionType(List<Schema> branches, int depth)
    {
        if (branches.isEmpty()) {
            return new Opaque("null");
        }
        ImmutableList.Builder<Field> members = ImmutableList.builder();
        for (int branch = 0; branch < branches.size(); branch++) {
            members.add(new Field(memberName(branch), type(branches.get(branch), depth + 1)));
        }
        return new Struct(members.build());
    }

    private static HudiType longType(String logicalType)
    {
        return switch (logicalType) {
            case "time-micros" -> Scalar.TIME_MICROS;
            case "timestamp-millis" -> new Timestamp(3, Zone.UTC);
            case "timestamp-micros" -> new Timestamp(6, Zone.UTC);
            case "timestamp-nanos" -> new Timestamp(9, Zone.UTC);
            case "local-timestamp-millis" -> new Timestamp(3, Zone.LOCAL);
            case "local-timestamp-micros" -> new Timestamp(6, Zone.LOCAL);
            case "local-timestamp-nanos" -> new Timestamp(9, Zone.LOCAL);
            default -> Scalar.LONG;
        };
    }

    private static HudiType vector(Schema schema)
    {
        int dimension = intProperty(schema, "dimension");
        String element = requireNonNullElse(schema.getProp("elementType"), "FLOAT");
        return switch (element.toUpperCase(ENGLISH)) {
            case "FLOAT" -> new Vector(REAL, dimension);
            case "DOUBLE" -> new Vector(DoubleType.DOUBLE, dimension);
            case "INT8" -> new Vector(TINYINT, dimension);
            default -> new Opaque("vector of " + element);
        };
    }

    private static int intProperty(Schema schema, String name)
    {
        return requireNonNullElse(Ints.tryParse(String.valueOf(schema.getObjectProp(name))), 0);
    }
}
