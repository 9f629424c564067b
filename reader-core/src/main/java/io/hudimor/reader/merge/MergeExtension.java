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
package io.hudimor.reader.merge;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

import static com.google.common.base.Preconditions.checkState;

/**
 * Extends the outcome of an earlier merge by the log records that have followed it. Only their keys can change, so only those are merged again.
 * They are merged twice, without and with the new records, and the second outcome takes the place of the first in the earlier one.
 */
public final class MergeExtension
        implements MergeSink
{
    private final Resolution earlier;
    private final KeyIndex newKeys;
    private final Merge before;
    private final Merge after;
    // The records wait here, as the keys that matter come last.
    private final List<Changes> oldRecords = new ArrayList<>();
    private final List<Changes> newRecords = new ArrayList<>();
    private long oldRecordsToCome;
    private long waitingBytes;
    private @Nullable Resolution replaced;

    /**
     * @param earlier the outcome of the first {@code earlierRecords} records and the same base file, which must have no combinations
     */
    public MergeExtension(ChangeEncoder encoder, Resolution earlier, long earlierRecords, Supplier<Merge> newMerge)
    {
        this.earlier = earlier;
        this.oldRecordsToCome = earlierRecords;
        this.newKeys = new HashKeyIndex(encoder.hasTextKeys());
        this.before = newMerge.get();
        this.after = newMerge.get();
    }

    @Override
    public void addLogRecords(Changes records)
    {
        waitingBytes += records.retainedBytes();
        if (oldRecordsToCome > 0) {
            oldRecordsToCome -= records.count;
            checkState(oldRecordsToCome >= 0, "a batch holds both old and new records");
            oldRecords.add(records);
        }
        else {
            newKeys.reserve(records.count);
            newKeys.findOrAdd(records.keys, records.count);
            newRecords.add(records);
        }
    }

    @Override
    public boolean needsBaseRows()
    {
        foldWaitingRecords();
        return newKeys.size() > 0 && after.needsBaseRows();
    }

    @Override
    public void addBaseRows(Changes rows)
    {
        foldWaitingRecords();
        Changes touched = withNewKeys(rows);
        before.addBaseRows(touched);
        after.addBaseRows(touched);
    }

    @Override
    public Optional<Resolution> finishSome()
    {
        foldWaitingRecords();
        Resolution old = replaced;
        if (old == null) {
            replaced = before.finishSome().orElse(null);
            return Optional.empty();
        }
        return after.finishSome().map(current -> earlier.replacing(old, current));
    }

    @Override
    public long retainedBytes()
    {
        return waitingBytes + newKeys.retainedBytes() + before.retainedBytes() + after.retainedBytes();
    }

    @Override
    public void close()
    {
        try (before; after) {
            oldRecords.clear();
            newRecords.clear();
        }
    }

    private void foldWaitingRecords()
    {
        for (Changes records : oldRecords) {
            Changes touched = withNewKeys(records);
            before.addLogRecords(touched);
            after.addLogRecords(touched);
        }
        newRecords.forEach(after::addLogRecords);
        oldRecords.clear();
        newRecords.clear();
        waitingBytes = 0;
    }

    private Changes withNewKeys(Changes batch)
    {
        KeyIndex.Matches matches = newKeys.find(batch.keys, batch.count);
        return batch.select(Arrays.copyOf(matches.indexes(), matches.count()));
    }
}
