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
package io.hudimor.reader.format.parquet;

import io.hudimor.reader.format.RowBatch;
import io.hudimor.reader.schema.LazyPage;
import io.trino.spi.block.Block;
import io.trino.spi.connector.SourcePage;
import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Optional;

import static io.hudimor.reader.error.FileErrors.undecodable;

/**
 * Some rows of a Parquet file. Each column comes from a {@link FlatColumn}, or else from the page that Trino's reader gave for the same rows.
 */
final class ParquetPage
        extends LazyPage
{
    private final String file;
    private final List<Optional<FlatColumn>> columns;
    private final SourcePage others;
    private final int firstRow;
    private int @Nullable [] offsets;

    /**
     * @param others has the columns that are not flat, in order
     * @param offsets of the rows from the first, or null if they follow one another
     */
    ParquetPage(String file, List<Optional<FlatColumn>> columns, SourcePage others, int firstRow, int @Nullable [] offsets)
    {
        super(columns.size(), others.getPositionCount());
        this.file = file;
        this.columns = columns;
        this.others = others;
        this.firstRow = firstRow;
        this.offsets = offsets;
    }

    @Override
    protected Block load(int channel)
    {
        if (columns.get(channel).isEmpty()) {
            return others.getBlock((int) columns.subList(0, channel).stream().filter(Optional::isEmpty).count());
        }
        try {
            return columns.get(channel).orElseThrow().read(firstRow, offsets, getPositionCount());
        }
        catch (RuntimeException e) {
            throw undecodable(file, e);
        }
    }

    @Override
    protected void narrow(int[] positions)
    {
        int descents = 0;
        for (int index = 1; index < positions.length; index++) {
            descents |= positions[index] - positions[index - 1] - 1;
        }
        // A flat column is read forwards only, so any other selection is made among loaded columns.
        if (descents < 0) {
            getPage();
        }
        offsets = offsets == null ? positions : RowBatch.select(offsets, positions);
        if (others.getChannelCount() > 0) {
            others.selectPositions(positions, 0, positions.length);
        }
    }
}
