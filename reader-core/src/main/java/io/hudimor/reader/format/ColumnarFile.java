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
package io.hudimor.reader.format;

import io.airlift.slice.Slice;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.ScanColumn;
import io.trino.spi.predicate.TupleDomain;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Rows that can be read as pages: a base file, a data block of a log, or a native log.
 * An open file is immutable, can be shared between threads, and holds nothing that needs closing.
 */
public interface ColumnarFile
{
    /**
     * Rows that are read, or passed over, together.
     *
     * @param offset where its bytes start in the file
     */
    record RowGroup(int index, int firstRow, int rowCount, long offset)
    {
        public int endRow()
        {
            return firstRow + rowCount;
        }

        public boolean holdsAny(BitSet rows)
        {
            int next = rows.nextSetBit(firstRow);
            return next >= 0 && next < endRow();
        }
    }

    /**
     * Inclusive bounds on whole numbers, none of which is null.
     */
    record Bounds(long minimum, long maximum) {}

    /**
     * @param values counts the nulls too
     * @param distinct is known where a dictionary holds all the values
     */
    record ValueCounts(long values, long nulls, OptionalLong distinct) {}

    String name();

    long length();

    HudiType.Struct type();

    List<RowGroup> rowGroups();

    /**
     * @param fields of {@link #type}, with structs cut down to the fields wanted
     * @param predicate on those fields. Rows that cannot match it may be left out
     */
    BatchReader read(List<Field> fields, List<RowGroup> rowGroups, TupleDomain<ScanColumn> predicate);

    default int rowCount()
    {
        return rowGroups().isEmpty() ? 0 : rowGroups().getLast().endRow();
    }

    default Optional<Slice> metadata(String key)
    {
        return Optional.empty();
    }

    /**
     * Returns the counts of a column in one row group, for estimates. It may cost a request.
     */
    default Optional<ValueCounts> counts(RowGroup rowGroup, ScanColumn column)
    {
        return Optional.empty();
    }

    default Optional<Bounds> bounds(RowGroup rowGroup, ScanColumn column)
    {
        return Optional.empty();
    }

    /**
     * Returns whether the file shows that a column labelled as microseconds holds no mislabelled milliseconds.
     *
     * @param path the names of struct fields, passing through the elements of lists and the values of maps
     */
    default boolean provesMicroseconds(List<String> path)
    {
        return false;
    }

    /**
     * Returns whether a field that the file lacks reads as its default, and not as null.
     */
    default boolean appliesDefaults()
    {
        return false;
    }

    /**
     * Returns whether a row's number is its place in the file.
     * If not, rows are numbered as they are returned, so two reads agree only under the same predicate.
     */
    default boolean hasFixedRowNumbers()
    {
        return true;
    }

    default long retainedBytes()
    {
        return 0;
    }
}
