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
package io.hudimor.reader.table;

import com.google.common.collect.ImmutableSet;
import io.airlift.slice.Slice;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.trino.spi.type.Int128;
import org.jspecify.annotations.Nullable;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.base.Strings.nullToEmpty;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.lang.Math.max;

/**
 * How Hudi's key generators spell a record key from the values of its fields.
 */
public final class RecordKeyFormat
{
    private static final String NULL = "__null__";
    private static final String EMPTY = "__empty__";
    // Writers parse values back out of the record key, each release in its own way.
    private static final Pattern PARSES_BACK = Pattern.compile("(?!%s$|%s$)[^\\s:,]([^:,]*[^\\s:,])?".formatted(NULL, EMPTY));

    private final List<String> fields;
    private final KeyGenerator generator;
    private final boolean hasSeveralPartitionFields;

    public RecordKeyFormat(TableProperties properties)
    {
        this.fields = properties.recordKeyFields();
        this.generator = properties.keyGenerator();
        this.hasSeveralPartitionFields = properties.partitionFields().size() > 1;
    }

    /**
     * Returns the texts that writers may have given one value of a field. Spark and Flink differ on dates and decimals.
     *
     * @param value as Trino holds it, of a type that {@link #canSpell} accepts
     */
    public static Set<String> valueTexts(HudiType type, Object value)
    {
        if (type instanceof HudiType.Decimal decimal) {
            BigDecimal number = new BigDecimal(value instanceof Int128 unscaled ? unscaled.toBigInteger() : BigInteger.valueOf((long) value), decimal.scale());
            // A key keeps the scale that its column had before it was widened.
            return IntStream.rangeClosed(max(0, number.stripTrailingZeros().scale()), decimal.scale())
                    .mapToObj(number::setScale)
                    .flatMap(scaled -> Stream.of(scaled.toString(), scaled.toPlainString()))
                    .collect(toImmutableSet());
        }
        if (type == Scalar.DATE) {
            return ImmutableSet.of(LocalDate.ofEpochDay((long) value).toString(), value.toString());
        }
        return ImmutableSet.of(value instanceof Slice text ? text.toStringUtf8() : value.toString());
    }

    public static boolean canSpell(HudiType type)
    {
        return type == Scalar.STRING || type == Scalar.INT || type == Scalar.LONG || type == Scalar.DATE || type instanceof HudiType.Decimal;
    }

    /**
     * Returns whether every release parses this text out of a key unchanged. A bucket index hashes the parsed text.
     */
    public static boolean parsesBack(String text)
    {
        return PARSES_BACK.matcher(text).matches();
    }

    public List<String> fields()
    {
        return fields;
    }

    /**
     * Returns whether the key's format is known. It is not for auto-generated keys or a user's own generator.
     */
    public boolean isKnown()
    {
        return switch (generator) {
            case COMPLEX, CUSTOM, NON_PARTITIONED -> !fields.isEmpty();
            case SIMPLE, TIMESTAMP -> fields.size() == 1;
            case UNKNOWN -> false;
        };
    }

    /**
     * Returns whether the key is always the text of its one field.
     */
    public boolean isBareValue()
    {
        return isKnown() && fields.size() == 1 && onlyFieldPrefix().isEmpty();
    }

    /**
     * Returns the {@code field:} prefix that a key of one field may start with.
     * Whether it does depends on the release and on an option that is not stored, so one table can hold both forms.
     */
    public Optional<String> onlyFieldPrefix()
    {
        boolean mayName = fields.size() == 1 && switch (generator) {
            case COMPLEX -> true;
            // Flink's writer goes by the number of partition fields, whatever generator is recorded.
            case SIMPLE, CUSTOM -> hasSeveralPartitionFields;
            case NON_PARTITIONED, TIMESTAMP, UNKNOWN -> false;
        };
        return mayName ? Optional.of(fields.getFirst() + ":") : Optional.empty();
    }

    /**
     * Returns every key that a writer may have stored for one text of each field.
     */
    public Set<String> spellings(List<String> texts)
    {
        ImmutableSet.Builder<String> spellings = ImmutableSet.builder();
        // Spark's bulk insert in Hudi 0.12 leaves the names out of an unpartitioned table's keys.
        if (fields.size() == 1 || generator == KeyGenerator.NON_PARTITIONED) {
            spellings.add(String.join(",", texts));
        }
        if (fields.size() > 1 || onlyFieldPrefix().isPresent()) {
            StringBuilder key = new StringBuilder();
            for (int field = 0; field < texts.size(); field++) {
                appendNamed(key, field, texts.get(field));
            }
            spellings.add(key.toString());
        }
        return spellings.build();
    }

    /**
     * Adds the next field to the key that Hudi's reader builds for a table that stores none.
     */
    public void appendToVirtualKey(StringBuilder key, int field, @Nullable String text)
    {
        if (fields.size() == 1) {
            key.append(nullToEmpty(text));
        }
        else {
            appendNamed(key, field, text);
        }
    }

    /**
     * Returns whether rows with different values always get different virtual keys. Texts are not escaped, so a text can be mistaken for the separator or for a null.
     */
    public boolean keepsValuesApart(List<HudiType> fieldTypes)
    {
        return fields.size() == 1 ? onlyFieldPrefix().isEmpty() : !fieldTypes.contains(Scalar.STRING);
    }

    private void appendNamed(StringBuilder key, int field, @Nullable String text)
    {
        key.append(field == 0 ? "" : ",").append(fields.get(field)).append(':');
        if (text == null) {
            key.append(NULL);
        }
        else {
            key.append(text.isEmpty() ? EMPTY : text);
        }
    }
}
