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
package io.hudimor.reader.custom;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Ints;
import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.hudimor.reader.format.AvroRecords;
import io.hudimor.reader.format.ColumnarFile;
import io.hudimor.reader.log.DeleteEntries;
import io.hudimor.reader.log.DeleteValue;
import io.hudimor.reader.log.DeleteValueKind;
import io.hudimor.reader.merge.MergeRules;
import io.hudimor.reader.merge.RowCombiner;
import io.hudimor.reader.schema.AvroSchemas;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.schema.MetaColumns;
import io.hudimor.reader.storage.FileBytes;
import io.hudimor.reader.table.TableDescriptor;
import io.trino.spi.TrinoException;
import io.trino.spi.classloader.ThreadContextClassLoader;
import org.jspecify.annotations.Nullable;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;

import static com.google.common.base.Throwables.getRootCause;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_MERGE_CLASS_FAILED;
import static io.hudimor.reader.schema.TrinoTypes.opaquePart;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Objects.requireNonNull;

/**
 * Passes the versions of each key through a user's class.
 * <p>
 * The adapter takes a key and its versions, and returns the merged Avro record unless the key is deleted. The first version is an {@code Optional} of the base row.
 * The others follow in the order of the logs. A record is a {@code byte[]} of Avro in the table's schema, and a delete is the {@code List} of its ordering values.
 */
public final class UserMerge
{
    private final String table;
    private final String className;
    private final ClassLoader loader;
    private final BiFunction<String, List<Object>, Optional<byte[]>> adapter;
    private final AvroSchemas.Parsed schema;
    private final AvroRowEncoder encoder;
    private final int keyChannel;
    private final NavigableMap<Integer, DeleteEntries> deletes = new TreeMap<>();
    private long deleteBytes;

    UserMerge(TableDescriptor table, String className, ClassLoader loader, BiFunction<String, List<Object>, Optional<byte[]>> adapter)
    {
        this.table = table.location();
        this.className = className;
        this.loader = loader;
        this.adapter = adapter;
        this.schema = AvroSchemas.parse(table.location(), table.schema());
        opaquePart(schema.storedType()).ifPresent(part -> {
            throw MergeRules.refusal(table.location(), "a merge class of its own that would be given a " + part);
        });
        this.encoder = new AvroRowEncoder(schema);
        this.keyChannel = schema.storedType().indexOf(MetaColumns.RECORD_KEY);
    }

    /**
     * Returns the fields that each version must have, which are all of the table's.
     */
    public List<Field> fields()
    {
        return schema.storedType().fields();
    }

    /**
     * Says that some log records, from this number on, are entries of a delete block.
     */
    public void addDeletes(int firstRecord, DeleteEntries entries)
    {
        deletes.put(firstRecord, entries);
        deleteBytes += entries.retainedBytes();
    }

    /**
     * Returns a record for each key that is not deleted.
     */
    public ColumnarFile merge(RowCombiner.Versions versions)
    {
        DynamicSliceOutput records = new DynamicSliceOutput(Ints.saturatedCast(versions.page().getSizeInBytes() / 2));
        int count = 0;
        try (ThreadContextClassLoader _ = new ThreadContextClassLoader(loader)) {
            for (int key = 0; key < versions.keyCount(); key++) {
                Optional<byte[]> merged = merge(versions, versions.starts()[key], versions.starts()[key + 1]);
                if (merged.isPresent()) {
                    records.writeInt(Integer.reverseBytes(merged.get().length));
                    records.writeBytes(merged.get());
                    count++;
                }
            }
        }
        catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
            throw failure(table, className, e);
        }
        return new AvroRecords(FileBytes.inMemory("the rows that %s made for %s".formatted(className, table), records.slice()), schema, count);
    }

    public long retainedBytes()
    {
        return deleteBytes;
    }

    static TrinoException failure(String table, String className, Throwable cause)
    {
        return new TrinoException(
                HUDI_MERGE_CLASS_FAILED,
                "The class %s failed to merge rows of table %s: %s. Correct the class, or add the jars that it needs to its folder".formatted(className, table, getRootCause(cause)),
                cause);
    }

    private Optional<byte[]> merge(RowCombiner.Versions versions, int start, int end)
    {
        List<Object> arguments = new ArrayList<>(end - start + 1);
        boolean hasBaseRow = versions.sources()[start] < 0;
        arguments.add(hasBaseRow ? Optional.of(encoder.encode(versions.page(), start)) : Optional.empty());
        Slice key = Slices.EMPTY_SLICE;
        for (int position = hasBaseRow ? start + 1 : start; position < end; position++) {
            int record = versions.sources()[position];
            Map.Entry<Integer, DeleteEntries> block = deletes.floorEntry(record);
            if (block != null && record - block.getKey() < block.getValue().count()) {
                key = block.getValue().keys().getSlice(record - block.getKey());
                arguments.add(orderingValues(block.getValue(), record - block.getKey()));
            }
            else {
                key = VARCHAR.getSlice(versions.page().getBlock(keyChannel), position);
                arguments.add(encoder.encode(versions.page(), position));
            }
        }
        return adapter.apply(key.toStringUtf8(), arguments);
    }

    private static List<?> orderingValues(DeleteEntries entries, int index)
    {
        DeleteValue value = entries.valueAt(index);
        if (value.value() instanceof List<?> parts) {
            return parts.stream().map(part -> toJava((DeleteValue) part)).toList();
        }
        // Hudi compares only values of one class, and a Kryo block can hold Avro's own class of text.
        if (value.kind() == DeleteValueKind.STRING && !entries.isJavaString(index)) {
            return ImmutableList.of(CharBuffer.wrap(((Slice) entries.value(index)).toStringUtf8()));
        }
        return Collections.singletonList(toJava(value));
    }

    private static @Nullable Object toJava(DeleteValue value)
    {
        return switch (value.kind()) {
            case INT -> (Object) (int) value.number();
            case LONG, TIME_MICROS -> (Object) value.number();
            case DATE -> LocalDate.ofEpochDay(value.number());
            case TIMESTAMP_MICROS -> Timestamp.from(Instant.EPOCH.plus(value.number(), ChronoUnit.MICROS));
            case STRING -> ((Slice) requireNonNull(value.value())).toStringUtf8();
            case BYTES -> ByteBuffer.wrap(((Slice) requireNonNull(value.value())).getBytes());
            case NULL, BOOLEAN, FLOAT, DOUBLE, DECIMAL, TUPLE -> value.value();
        };
    }
}
