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

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.Optional;

import static java.util.Locale.ENGLISH;
import static java.util.stream.Collectors.joining;

/**
 * The type of a column in a table or in one of its files. Nullability is not tracked: any value may be null.
 */
public sealed interface HudiType
{
    enum Scalar
            implements HudiType
    {
        BOOLEAN,
        INT,
        LONG,
        FLOAT,
        DOUBLE,
        STRING,
        BYTES,
        DATE,
        TIME_MILLIS,
        TIME_MICROS,
        /**
         * Only files have this type: INT96 and ORC timestamps, which cannot carry a wrong unit. They are delivered in microseconds.
         */
        CALENDAR_TIMESTAMP,
        VARIANT;

        @Override
        public String toString()
        {
            return name().toLowerCase(ENGLISH);
        }
    }

    record Decimal(int precision, int scale)
            implements HudiType
    {
        public static HudiType of(int precision, int scale)
        {
            Decimal decimal = new Decimal(precision, scale);
            boolean fits = precision > 0 && precision <= Decimals.MAX_PRECISION && scale >= 0 && scale <= precision;
            return fits ? decimal : new Opaque(decimal.toString());
        }

        @Override
        public String toString()
        {
            return "decimal(%s, %s)".formatted(precision, scale);
        }
    }

    /**
     * @param precision 3, 6 or 9 digits
     */
    record Timestamp(int precision, Zone zone)
            implements HudiType
    {
        public enum Zone
        {
            LOCAL,
            UTC,
            /**
             * The value is stored as under {@link #UTC}, but shown as {@code timestamp with time zone}.
             */
            SHOWN_UTC,
        }

        @Override
        public String toString()
        {
            return "%stimestamp(%s)".formatted(zone == Zone.LOCAL ? "local " : "", precision);
        }
    }

    /**
     * A fixed number of little-endian elements, stored as bytes.
     */
    record Vector(Type element, int dimension)
            implements HudiType {}

    record ListOf(HudiType element)
            implements HudiType
    {
        @Override
        public String toString()
        {
            return "list(%s)".formatted(element);
        }
    }

    record MapOf(HudiType key, HudiType value)
            implements HudiType
    {
        @Override
        public String toString()
        {
            return "map(%s, %s)".formatted(key, value);
        }
    }

    record Struct(List<Field> fields)
            implements HudiType
    {
        public Struct
        {
            fields = ImmutableList.copyOf(fields);
        }

        /**
         * Finds a field, by its exact name first. Parquet readers and metastores fold case, and Avro does not.
         */
        public int indexOf(String name)
        {
            int folded = -1;
            for (int index = 0; index < fields.size(); index++) {
                String candidate = fields.get(index).name();
                if (candidate.equals(name)) {
                    return index;
                }
                if (folded < 0 && candidate.equalsIgnoreCase(name)) {
                    folded = index;
                }
            }
            return folded;
        }

        public Optional<Field> field(String name)
        {
            int index = indexOf(name);
            return index < 0 ? Optional.empty() : Optional.of(fields.get(index));
        }

        /**
         * Returns the column at a path of names in any case, with the names as this struct spells them.
         */
        public Optional<ScanColumn> column(List<String> path)
        {
            ImmutableList.Builder<String> names = ImmutableList.builder();
            HudiType type = this;
            for (String name : path) {
                Optional<Field> field = type instanceof Struct struct ? struct.field(name) : Optional.empty();
                if (field.isEmpty()) {
                    return Optional.empty();
                }
                names.add(field.get().name());
                type = field.get().type();
            }
            return Optional.of(new ScanColumn(names.build(), type));
        }

        /**
         * Returns the column that a table property names, with dots between the levels.
         */
        public Optional<ScanColumn> column(String dottedPath)
        {
            return column(Splitter.on('.').splitToList(dottedPath));
        }

        @Override
        public String toString()
        {
            return fields.stream().map(field -> field.name() + " " + field.type()).collect(joining(", ", "struct(", ")"));
        }
    }

    /**
     * A type with no counterpart in Trino. It can be skipped, but not read.
     */
    record Opaque(String description)
            implements HudiType
    {
        @Override
        public String toString()
        {
            return description;
        }
    }
}
