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
package io.hudimor.reader.read;

import io.hudimor.reader.format.BatchReader;
import io.hudimor.reader.format.ColumnarFile;
import io.hudimor.reader.format.ColumnarFile.Bounds;
import io.hudimor.reader.format.ColumnarFile.RowGroup;
import io.hudimor.reader.format.RowBatch;
import io.hudimor.reader.format.TableFile;
import io.hudimor.reader.merge.ChangeEncoder;
import io.hudimor.reader.merge.MergeSink;
import io.hudimor.reader.schema.Projection;
import org.jspecify.annotations.Nullable;

import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Feeds the key and ordering columns of a base file to its slice's merge, one batch at a time.
 */
final class BaseFeeder
        implements AutoCloseable
{
    private final String name;
    private final ChangeEncoder encoder;
    private final RowFilter keys;
    private final MergeSink merge;
    private final Optional<BitSet> addressedRows;
    private final Projection projection;
    private final TableFile file;
    private final Iterator<RowGroup> rowGroups;
    private final Optional<InputCache.Recording> recording;
    private final BatchReader known;
    private final int knownRows;
    private final BatchReader reader;

    private int rowGroupEnd;
    private Optional<Bounds> orderingBounds = Optional.empty();

    /**
     * @param addressedRows the only rows that matter, when merging by position
     * @param sharing is given the reader of the base file, and returns the one to use
     */
    BaseFeeder(SliceFiles files, ChangeEncoder encoder, RowFilter keys, RowFilter commits, MergeSink merge, Optional<BitSet> addressedRows, InputCache.Recording recording, UnaryOperator<BatchReader> sharing)
    {
        ColumnarFile base = files.base().orElseThrow();
        this.name = base.name();
        this.encoder = encoder;
        this.keys = addressedRows.isPresent() ? commits : keys.and(commits);
        this.merge = merge;
        this.addressedRows = addressedRows;
        this.projection = Projection.of(files.table().schema(), this.keys.appendColumnsTo(encoder.baseColumns()));
        this.file = files.baseAs(projection.fields());
        List<RowGroup> wanted = base.rowGroups().stream().filter(group -> addressedRows.map(group::holdsAny).orElse(true)).collect(toImmutableList());
        this.rowGroups = wanted.iterator();
        // A merge by position reads no keys, so it has nothing that is worth keeping.
        this.recording = Optional.of(recording).filter(_ -> addressedRows.isEmpty() && this.keys.isAll());
        DecodedInputs.Rows decoded = this.recording.map(InputCache.Recording::knownBaseRows).orElse(DecodedInputs.Rows.NONE);
        this.known = decoded.read();
        this.knownRows = decoded.count();
        this.reader = sharing.apply(file.read(wanted.stream().filter(group -> group.endRow() > decoded.count()).collect(toImmutableList()), this.keys.predicate()));
    }

    /**
     * Returns false when no more is to be done.
     */
    boolean step()
    {
        RowBatch stored = merge.needsBaseRows() ? nextBatch() : null;
        if (stored == null) {
            return false;
        }
        while (stored.row(0) >= rowGroupEnd) {
            RowGroup group = rowGroups.next();
            rowGroupEnd = group.endRow();
            orderingBounds = encoder.orderingColumns().size() == 1 ? file.bounds(group, encoder.orderingColumns().getFirst()) : Optional.empty();
        }
        Optional<Bounds> bounds = stored.row(stored.size() - 1) < rowGroupEnd ? orderingBounds : Optional.empty();
        RowBatch batch = stored.withPage(projection.toColumns().apply(stored.page()));
        addressedRows.ifPresent(rows -> batch.retain(batch.positionsWhere(rows, 0, true)));
        keys.retainMatches(batch);
        if (batch.size() > 0) {
            merge.addBaseRows(encoder.ofBaseRows(name, batch, bounds));
        }
        return true;
    }

    private @Nullable RowBatch nextBatch()
    {
        RowBatch batch = known.next();
        if (batch != null) {
            return batch;
        }
        // The known rows can end inside a row group.
        for (batch = reader.next(); batch != null; batch = reader.next()) {
            RowBatch read = batch;
            if (read.row(0) < knownRows) {
                read.retain(read.positionsWhere(position -> read.row(position) >= knownRows));
            }
            if (read.size() > 0) {
                recording.ifPresent(inputs -> inputs.addBaseRows(read));
                return read;
            }
        }
        return null;
    }

    long retainedBytes()
    {
        return reader.retainedBytes();
    }

    @Override
    public void close()
    {
        reader.close();
    }
}
