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
package io.hudimor.reader.changes;

import io.airlift.slice.Slice;
import io.hudimor.reader.merge.ChangeType;
import io.hudimor.reader.read.RowSource;
import io.hudimor.reader.schema.PageMapping;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.connector.SourcePage;
import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;

/**
 * Rows with their change type as one more column.
 */
final class ChangeLabeller
        implements RowSource
{
    private static final Block LABELS = labels();

    private final RowSource rows;
    private final UnaryOperator<SourcePage> labeller;
    private final long labellerBytes;

    private ChangeLabeller(RowSource rows, UnaryOperator<SourcePage> labeller, long labellerBytes)
    {
        this.rows = rows;
        this.labeller = labeller;
        this.labellerBytes = labellerBytes;
    }

    static RowSource all(RowSource rows, ChangeType type)
    {
        return new ChangeLabeller(rows, page -> label(page, type), 0);
    }

    /**
     * Puts the change type in the place of the last column, which is text, and drops the rows for which there is none.
     */
    static RowSource byLastColumn(RowSource rows, Map<Slice, ChangeType> types, long typesBytes)
    {
        return new ChangeLabeller(rows, page -> labelByLastColumn(page, types), typesBytes);
    }

    static SourcePage label(SourcePage page, ChangeType type)
    {
        return append(page, page.getChannelCount(), new PageMapping.Constant(LABELS.getSingleValueBlock(type.ordinal())));
    }

    private static SourcePage labelByLastColumn(SourcePage page, Map<Slice, ChangeType> types)
    {
        int last = page.getChannelCount() - 1;
        Block texts = page.getBlock(last);
        int[] positions = IntStream.range(0, page.getPositionCount()).filter(row -> !texts.isNull(row) && types.containsKey(VARCHAR.getSlice(texts, row))).toArray();
        page.selectPositions(positions, 0, positions.length);
        return append(page, last, new PageMapping.Derived(last, kept -> {
            int[] ordinals = new int[kept.getPositionCount()];
            Arrays.setAll(ordinals, row -> requireNonNull(types.get(VARCHAR.getSlice(kept, row))).ordinal());
            return DictionaryBlock.create(ordinals.length, LABELS, ordinals);
        }));
    }

    private static SourcePage append(SourcePage page, int keptChannels, PageMapping.Output label)
    {
        return new PageMapping(Stream.concat(IntStream.range(0, keptChannels).mapToObj(PageMapping.Derived::new), Stream.of(label)).collect(toImmutableList())).apply(page);
    }

    private static Block labels()
    {
        BlockBuilder labels = VARCHAR.createBlockBuilder(null, ChangeType.values().length);
        Stream.of(ChangeType.values()).forEach(type -> VARCHAR.writeString(labels, type.name().toLowerCase(ENGLISH)));
        return labels.build();
    }

    @Override
    public @Nullable SourcePage nextPage()
    {
        SourcePage page = rows.nextPage();
        SourcePage labelled = page == null ? null : labeller.apply(page);
        return labelled == null || labelled.getPositionCount() == 0 ? null : labelled;
    }

    @Override
    public boolean isFinished()
    {
        return rows.isFinished();
    }

    @Override
    public CompletableFuture<?> blocked()
    {
        return rows.blocked();
    }

    @Override
    public long retainedBytes()
    {
        return rows.retainedBytes() + labellerBytes;
    }

    @Override
    public void close()
    {
        rows.close();
    }
}
