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

import com.google.common.collect.ImmutableList;
import com.google.common.math.LongMath;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.schema.HudiType.Struct;
import io.hudimor.reader.schema.HudiType.Timestamp;
import io.hudimor.reader.schema.HudiType.Timestamp.Zone;
import io.trino.spi.block.Block;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.Type;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;

import static io.hudimor.reader.schema.TrinoTypes.storedType;
import static io.trino.spi.type.IntegerType.INTEGER;
import static java.lang.Math.ceilDiv;
import static java.lang.Math.floorDiv;
import static java.lang.Math.max;
import static java.lang.Math.min;

/**
 * How some fields of the table are read from one file, which may have been written under an older schema.
 */
public final class FileProjection
{
    private final Struct stored;
    private final FieldNaming naming;
    private final PageMapping toTable;
    private final BitSet present = new BitSet();

    /**
     * Creates the projection of a file that proves nothing of its units.
     */
    public FileProjection(String file, Struct fileType, boolean appliesDefaults, FieldNaming naming, List<Field> fields, Map<String, Block> fixedValues)
    {
        this(file, fileType, appliesDefaults, _ -> false, naming, fields, fixedValues);
    }

    /**
     * @param provesMicroseconds whether the file shows that the column at a stored path holds true microseconds
     * @param fixedValues by field name, for columns that do not come from the file
     */
    public FileProjection(String file, Struct fileType, boolean appliesDefaults, Predicate<List<String>> provesMicroseconds, FieldNaming naming, List<Field> fields, Map<String, Block> fixedValues)
    {
        TypeResolver resolver = new TypeResolver(file, appliesDefaults, provesMicroseconds, ImmutableList.of());
        List<Field> read = new ArrayList<>();
        List<PageMapping.Output> outputs = new ArrayList<>();
        for (Field field : fields) {
            Block fixed = fixedValues.get(field.name());
            Optional<FieldNaming.Stored> name = naming.find(field.name());
            Optional<Field> source = name.flatMap(found -> fileType.field(found.name()));
            present.set(outputs.size(), fixed != null || source.isPresent());
            if (fixed != null) {
                outputs.add(new PageMapping.Constant(fixed));
            }
            else if (source.isEmpty()) {
                outputs.add(new PageMapping.Constant(resolver.absentValue(field)));
            }
            else {
                TypeResolver.Resolved resolved = resolver.inside(source.get()).resolve(field.name(), source.get().type(), field.type(), name.orElseThrow().inner());
                outputs.add(new PageMapping.Derived(read.size(), resolved.conversion()));
                read.add(source.get().withType(resolved.stored()));
            }
        }
        this.stored = new Struct(read);
        this.naming = naming;
        this.toTable = new PageMapping(outputs);
    }

    public List<Field> storedFields()
    {
        return stored.fields();
    }

    public SourcePage toTable(SourcePage storedPage)
    {
        return toTable.apply(storedPage);
    }

    /**
     * Returns which of the table's fields the file has. The caller must not change the set.
     */
    public BitSet presentFields()
    {
        return present;
    }

    /**
     * Returns the column as the file names and types it, if it is among those read.
     */
    public Optional<ScanColumn> storedColumn(ScanColumn column)
    {
        List<String> path = new ArrayList<>();
        FieldNaming level = naming;
        for (String name : column.path()) {
            Optional<FieldNaming.Stored> found = level.find(name);
            if (found.isEmpty()) {
                return Optional.empty();
            }
            path.add(found.get().name());
            level = found.get().inner();
        }
        return stored.column(path);
    }

    /**
     * Returns a predicate on stored values that holds wherever the given one does. Columns whose order changes in conversion are left out.
     */
    public TupleDomain<ScanColumn> storedPredicate(TupleDomain<ScanColumn> predicate)
    {
        if (predicate.isNone()) {
            return predicate;
        }
        Map<ScanColumn, Domain> domains = new HashMap<>();
        predicate.getDomains().orElseThrow().forEach((column, domain) -> storedColumn(column).ifPresent(source -> {
            OptionalLong scale = scale(source.type(), column.type());
            if (scale.isPresent()) {
                domains.put(source, unscale(domain, storedType(source.type()), scale.getAsLong()));
            }
            else if (source.type().equals(column.type()) && domain.getType().equals(storedType(source.type())) && hasStatistics(source.type())) {
                domains.put(source, domain);
            }
        }));
        return TupleDomain.withColumnDomains(domains);
    }

    /**
     * Returns what a stored whole number is multiplied by to give the table's value, or empty for any other conversion.
     */
    public static OptionalLong scale(HudiType from, HudiType to)
    {
        if (((from == Scalar.INT || from == Scalar.LONG) && to == Scalar.LONG) || (from == to && (to == Scalar.INT || to == Scalar.DATE))) {
            return OptionalLong.of(1);
        }
        if (to instanceof Timestamp timestamp && timestamp.zone() != Zone.SHOWN_UTC && timestamp.precision() <= TimestampType.MAX_SHORT_PRECISION && from != Scalar.CALENDAR_TIMESTAMP) {
            return TimestampConversions.storedPrecision(from, timestamp).stream()
                    .mapToLong(precision -> LongMath.pow(10, TimestampType.MAX_SHORT_PRECISION - precision))
                    .findFirst();
        }
        return OptionalLong.empty();
    }

    private static boolean hasStatistics(HudiType type)
    {
        // Bytes are left out, as writers disagree on their order.
        return type instanceof HudiType.Decimal || type == Scalar.BOOLEAN || type == Scalar.STRING || type == Scalar.FLOAT || type == Scalar.DOUBLE;
    }

    private static Domain unscale(Domain domain, Type type, long scale)
    {
        if (scale == 1 && domain.getType().equals(type)) {
            return domain;
        }
        long lowest = type.equals(INTEGER) ? Integer.MIN_VALUE : Long.MIN_VALUE;
        long highest = type.equals(INTEGER) ? Integer.MAX_VALUE : Long.MAX_VALUE;
        List<Range> ranges = new ArrayList<>();
        for (Range range : domain.getValues().getRanges().getOrderedRanges()) {
            long low = range.isLowUnbounded() ? lowest : max(lowest, ceilDiv((long) range.getLowBoundedValue(), scale));
            long high = range.isHighUnbounded() ? highest : min(highest, floorDiv((long) range.getHighBoundedValue(), scale));
            if (low <= high) {
                ranges.add(Range.range(type, low, true, high, true));
            }
        }
        return Domain.create(ValueSet.copyOfRanges(type, ranges), domain.isNullAllowed());
    }
}
