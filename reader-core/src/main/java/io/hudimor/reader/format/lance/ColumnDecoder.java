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

import com.google.common.collect.Lists;
import io.hudimor.reader.format.lance.FlatBuffers.Spans;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.HudiType.ListOf;
import io.hudimor.reader.schema.HudiType.Struct;
import io.hudimor.reader.schema.HudiType.Vector;
import io.hudimor.reader.storage.FileBytes;
import io.trino.spi.block.ArrayBlock;
import io.trino.spi.block.Bitmap;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.type.Type;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

import static com.google.common.base.Preconditions.checkArgument;
import static io.airlift.slice.Slices.wrappedBuffer;
import static io.hudimor.reader.error.FileErrors.overLimit;
import static io.hudimor.reader.schema.TrinoTypes.storedType;
import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.lang.Math.max;
import static java.lang.Math.min;
import static java.lang.Math.multiplyExact;
import static java.lang.Math.toIntExact;

/**
 * Turns any range of a field's values into a block. Thread-safe.
 */
final class ColumnDecoder
{
    // Nulls take no room in the file, so only a limit bounds their number.
    private static final int MAX_VALUES = 1 << 26;
    private static final int MAX_DICTIONARY_SIZE = 255;
    private static final long NULL_BLOB_POSITION = 1;
    private static final int BLOB_ALIGNMENT = 64;

    private final FileBytes file;
    private final LanceFooter footer;
    private final FlatBuffers buffers;
    private final Map<Integer, List<LancePage>> pagesByColumn = new ConcurrentHashMap<>();

    ColumnDecoder(FileBytes file, LanceFooter footer)
    {
        this.file = file;
        this.footer = footer;
        this.buffers = new FlatBuffers(file);
    }

    /**
     * @param wanted is the field's type, with structs cut down to the fields to read
     */
    Block decode(LanceField field, HudiType wanted, long from, int count)
    {
        checkCount(count);
        if (wanted instanceof Struct struct) {
            return RowBlock.fromFieldBlocks(count, struct.fields().stream().map(inner -> decode(field.child(inner.name()), inner.type(), from, count)).toArray(Block[]::new));
        }
        List<LancePage> pages = pages(field);
        checkArgument(from >= 0 && from + count <= (pages.isEmpty() ? 0 : pages.getLast().endValue()), "a column has fewer values than its rows need");
        List<Block> parts = new ArrayList<>();
        long next = from;
        for (int index = firstPageFrom(pages, from); next < from + count; index++) {
            LancePage page = pages.get(index);
            int length = toIntExact(min(page.endValue(), from + count) - next);
            parts.add(wanted instanceof ListOf list
                    ? lists(field, list, page, next - page.firstValue(), length)
                    : values(storedType(wanted), wanted, page.encoding(), next - page.firstValue(), length, Optional.empty()));
            next += length;
        }
        return parts.size() == 1 ? parts.getFirst() : concatenate(storedType(wanted), parts, count);
    }

    /**
     * Returns the number of values in a field's column.
     */
    long length(LanceField field)
    {
        return pages(field).isEmpty() ? 0 : pages(field).getLast().endValue();
    }

    private List<LancePage> pages(LanceField field)
    {
        return pagesByColumn.computeIfAbsent(field.column(), column -> LancePage.ofColumn(file, footer.column(column)));
    }

    private static int firstPageFrom(List<LancePage> pages, long value)
    {
        int found = Collections.binarySearch(Lists.transform(pages, LancePage::endValue), value + 1);
        int index = found >= 0 ? found : -found - 1;
        // Empty pages end where the one before them does.
        while (index > 0 && pages.get(index - 1).endValue() > value) {
            index--;
        }
        return index;
    }

    private Block lists(LanceField field, ListOf type, LancePage page, long from, int count)
    {
        if (!(page.encoding() instanceof Encoding.Lists lists)) {
            return values(storedType(type), type, page.encoding(), from, count, Optional.empty());
        }
        Spans spans = buffers.spans(lists.ends(), from, count);
        checkArgument(spans.start() >= 0 && spans.start() + spans.length() <= lists.itemCount(), "a page's lists have more items than it counts");
        Block items = decode(field.children().getFirst(), type.element(), page.firstItem() + spans.start(), spans.length());
        return ArrayBlock.fromElementBlock(count, spans.validity(), spans.offsets(), items);
    }

    private Block values(Type type, HudiType stored, Encoding encoding, long from, int count, Optional<long[]> validity)
    {
        boolean isBytes = type.equals(VARCHAR) || type.equals(VARBINARY);
        return switch (encoding) {
            case Encoding.AllNull _ -> RunLengthEncodedBlock.create(type.createNullBlock(), count);
            case Encoding.Nullable nullable when validity.isEmpty() -> values(type, stored, nullable.values(), from, count, Optional.of(buffers.bits(nullable.validity(), from, count)));
            case Encoding.Flat flat -> buffers.block(type, flat, from, count, validity);
            case Encoding.FixedSizeList list when stored instanceof Vector vector && list.dimension() == vector.dimension() -> vectors(vector, list.items(), from, count, validity);
            case Encoding.Binary binary when isBytes && validity.isEmpty() -> {
                Spans spans = buffers.spans(binary.ends(), from, count);
                yield new VariableWidthBlock(count, buffers.values(binary.bytes(), Byte.BYTES, spans.start(), spans.length()), spans.offsets(), spans.validity());
            }
            case Encoding.Dictionary dictionary when isBytes && validity.isEmpty() -> words(type, stored, dictionary, from, count);
            case Encoding.Blobs blobs when isBytes && validity.isEmpty() -> blobs(buffers.values(blobs.descriptions(), 2 * Long.BYTES, from, count).getLongs(0, 2 * count));
            default -> throw new IllegalArgumentException("a page does not have the type of its column");
        };
    }

    private Block vectors(Vector vector, Encoding items, long from, int count, Optional<long[]> validity)
    {
        int dimension = vector.dimension();
        checkCount((long) count * dimension);
        Block elements = values(vector.element(), HudiType.Scalar.FLOAT, items, multiplyExact(from, dimension), count * dimension, Optional.empty());
        int[] offsets = new int[count + 1];
        for (int position = 0; position < count; position++) {
            offsets[position + 1] = offsets[position] + (validity.isEmpty() || Bitmap.isSet(validity.get(), 0, position) ? dimension : 0);
        }
        if (validity.isPresent()) {
            // A null vector has elements in the file, but must have none in a block.
            int[] kept = IntStream.range(0, count * dimension).filter(element -> Bitmap.isSet(validity.get(), 0, element / dimension)).toArray();
            elements = elements.copyPositions(kept, 0, kept.length);
        }
        return ArrayBlock.fromElementBlock(count, validity, offsets, elements);
    }

    private Block words(Type type, HudiType stored, Encoding.Dictionary dictionary, long from, int count)
    {
        checkArgument(dictionary.itemCount() >= 0 && dictionary.itemCount() <= MAX_DICTIONARY_SIZE, "a dictionary has more values than its indices can reach");
        int size = (int) dictionary.itemCount();
        int[] ids = buffers.indices(dictionary.indices(), from, count);
        boolean hasNulls = false;
        for (int position = 0; position < count; position++) {
            checkArgument(ids[position] <= size, "a value is not in its dictionary");
            hasNulls |= ids[position] == 0;
            ids[position] = ids[position] == 0 ? size : ids[position] - 1;
        }
        Block items = values(type, stored, dictionary.items(), 0, size, Optional.empty());
        return DictionaryBlock.create(count, hasNulls ? items.copyWithAppendedNull() : items, ids);
    }

    /**
     * The writer stores one blob after another, so neighbours are fetched in one request.
     */
    private Block blobs(long[] descriptions)
    {
        int count = descriptions.length / 2;
        int[] offsets = new int[count + 1];
        long[] validity = Bitmap.allocateWords(count, true);
        long start = file.length();
        long end = 0;
        for (int index = 0; index < count; index++) {
            long position = descriptions[2 * index];
            long size = descriptions[2 * index + 1];
            file.checkRange(position, size);
            checkArgument(offsets[index] + size <= file.length(), "its blobs overlap");
            buffers.checkSize(offsets[index] + size);
            offsets[index + 1] = (int) (offsets[index] + size);
            if (size > 0) {
                start = min(start, position);
                end = max(end, position + size);
            }
            else if (position == NULL_BLOB_POSITION) {
                Bitmap.clear(validity, 0, index);
            }
        }
        boolean areNeighbours = start < end && end - start <= min(Integer.MAX_VALUE / 2, 2L * offsets[count] + (long) count * BLOB_ALIGNMENT);
        FileBytes source = areNeighbours ? file.fetched(start, (int) (end - start)) : file;
        byte[] bytes = new byte[offsets[count]];
        for (int index = 0; index < count; index++) {
            if (offsets[index + 1] > offsets[index]) {
                source.region(file.name(), descriptions[2 * index], descriptions[2 * index + 1]).read(0, bytes, offsets[index], offsets[index + 1] - offsets[index]);
            }
        }
        return new VariableWidthBlock(count, wrappedBuffer(bytes), offsets, Optional.of(validity));
    }

    private void checkCount(long count)
    {
        checkArgument(count >= 0, "a column has a negative number of values");
        if (count > MAX_VALUES) {
            throw overLimit(file.name(), "the number of a column's values in rows that are read together", count, MAX_VALUES);
        }
    }

    private static Block concatenate(Type type, List<Block> parts, int count)
    {
        // The values of a dictionary are copied once, as a copy for each row could be any number of times the file's size.
        BlockBuilder values = type.createBlockBuilder(null, count);
        int[] ids = new int[count];
        int row = 0;
        for (Block part : parts) {
            for (int position = 0; position < part.getPositionCount(); position++, row++) {
                ids[row] = values.getPositionCount() + part.getUnderlyingValuePosition(position);
            }
            values.appendRange(part.getUnderlyingValueBlock(), 0, part.getUnderlyingValueBlock().getPositionCount());
        }
        return parts.stream().allMatch(ValueBlock.class::isInstance) ? values.build() : DictionaryBlock.create(count, values.build(), ids);
    }
}
