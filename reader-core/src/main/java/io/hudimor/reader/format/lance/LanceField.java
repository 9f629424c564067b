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
package io.hudimor.reader.format.lance;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.HudiType.Decimal;
import io.hudimor.reader.schema.HudiType.ListOf;
import io.hudimor.reader.schema.HudiType.Opaque;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.schema.HudiType.Struct;
import io.hudimor.reader.schema.HudiType.Timestamp;
import io.hudimor.reader.schema.HudiType.Timestamp.Zone;
import io.hudimor.reader.schema.HudiType.Vector;
import io.trino.spi.type.DoubleType;

import java.util.ArrayList;
import java.util.List;
import java.util.ListIterator;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.error.FileErrors.overLimit;
import static io.hudimor.reader.error.FileErrors.unsupported;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.spi.type.TinyintType.TINYINT;
import static java.lang.Integer.parseInt;

/**
 * A field of a Lance file. Each field has a column, even a list or a struct, and the columns are numbered depth first.
 */
record LanceField(String name, HudiType type, int column, List<LanceField> children)
{
    private static final int MAX_FIELDS = 200_000;
    private static final int MAX_DEPTH = 100;

    private static final int SCHEMA_FIELDS = 1;
    private static final int NAME = 2;
    private static final int ID = 3;
    private static final int PARENT_ID = 4;
    private static final int LOGICAL_TYPE = 5;
    private static final int NO_PARENT = -1;

    /**
     * Returns a struct of the file's top-level fields, which has no column itself.
     */
    static LanceField root(String file, LanceFooter footer)
    {
        List<Message> fields = new ArrayList<>();
        footer.schema().forEachMessage(SCHEMA_FIELDS, field -> {
            if (fields.size() == MAX_FIELDS) {
                throw overLimit(file, "the number of fields", MAX_FIELDS + 1, MAX_FIELDS);
            }
            fields.add(field);
        });
        if (fields.size() != footer.columnCount()) {
            throw unsupported(file, "a Lance schema of %s fields in %s columns, as with packed structs".formatted(fields.size(), footer.columnCount()));
        }
        ListIterator<Message> remaining = fields.listIterator();
        List<LanceField> top = children(file, remaining, NO_PARENT, 0);
        checkArgument(!remaining.hasNext(), "a field of its schema does not follow its parent");
        return new LanceField("", struct(top), NO_PARENT, top);
    }

    LanceField child(String name)
    {
        return children.get(((Struct) type).indexOf(name));
    }

    private static List<LanceField> children(String file, ListIterator<Message> remaining, long parent, int depth)
    {
        if (depth > MAX_DEPTH) {
            throw overLimit(file, "the depth of the schema", depth, MAX_DEPTH);
        }
        ImmutableList.Builder<LanceField> children = ImmutableList.builder();
        while (remaining.hasNext()) {
            int column = remaining.nextIndex();
            Message field = remaining.next();
            if (field.number(PARENT_ID) != parent) {
                remaining.previous();
                break;
            }
            List<LanceField> inner = children(file, remaining, field.number(ID), depth + 1);
            children.add(new LanceField(field.text(NAME), type(field.text(LOGICAL_TYPE), inner), column, inner));
        }
        return children.build();
    }

    private static Struct struct(List<LanceField> fields)
    {
        return new Struct(fields.stream().map(field -> new Field(field.name(), field.type())).collect(toImmutableList()));
    }

    private static HudiType type(String name, List<LanceField> children)
    {
        List<String> parts = Splitter.on(':').splitToList(name);
        Opaque unknown = new Opaque("Lance " + name);
        return switch (parts.getFirst()) {
            case "bool" -> Scalar.BOOLEAN;
            case "int32" -> Scalar.INT;
            case "int64" -> Scalar.LONG;
            case "float" -> Scalar.FLOAT;
            case "double" -> Scalar.DOUBLE;
            case "string", "large_string" -> Scalar.STRING;
            case "binary", "large_binary" -> Scalar.BYTES;
            case "date32" -> Scalar.DATE;
            case "decimal" -> parts.get(1).equals("128") ? Decimal.of(parseInt(parts.get(2)), parseInt(parts.get(3))) : unknown;
            case "timestamp" -> {
                Zone zone = parts.size() < 3 || parts.get(2).equals("-") ? Zone.LOCAL : Zone.UTC;
                yield switch (parts.get(1)) {
                    case "ms" -> new Timestamp(3, zone);
                    case "us" -> new Timestamp(6, zone);
                    case "ns" -> new Timestamp(9, zone);
                    default -> unknown;
                };
            }
            case "fixed_size_list" -> switch (parts.get(1)) {
                case "float" -> new Vector(REAL, parseInt(parts.get(2)));
                case "double" -> new Vector(DoubleType.DOUBLE, parseInt(parts.get(2)));
                case "int8" -> new Vector(TINYINT, parseInt(parts.get(2)));
                default -> unknown;
            };
            case "list", "list.struct", "large_list", "large_list.struct" -> children.size() == 1 ? new ListOf(children.getFirst().type()) : unknown;
            case "struct" -> children.isEmpty() ? unknown : struct(children);
            default -> unknown;
        };
    }
}
