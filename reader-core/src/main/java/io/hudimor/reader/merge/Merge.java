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

import java.util.Optional;
import java.util.function.LongPredicate;

import static java.util.Objects.requireNonNull;

/**
 * One slice's merge, from nothing.
 */
public final class Merge
        implements MergeSink
{
    private final Resolution.Builder resolution;
    private final ChangeEncoder encoder;
    private final SpillStore spill;
    private final HashSpiller<Changes> survivors;

    public Merge(ChangeEncoder encoder, int baseRows, long budgetBytes, SpillStore spill)
    {
        this(encoder, baseRows, budgetBytes, _ -> true, spill);
    }

    /**
     * @param nodeHasRoom is given the bytes that the merge holds, and can make it spill within its budget
     */
    public Merge(ChangeEncoder encoder, int baseRows, long budgetBytes, LongPredicate nodeHasRoom, SpillStore spill)
    {
        this.encoder = encoder;
        this.resolution = new Resolution.Builder(encoder.runsUserClass());
        this.spill = requireNonNull(spill, "spill is null");
        boolean direct = !encoder.hasTextKeys() && (long) baseRows * Integer.BYTES <= budgetBytes / 4;
        KeyIndex index = direct ? new PositionIndex(baseRows) : new HashKeyIndex(encoder.hasTextKeys());
        this.survivors = new HashSpiller<>(
                new SpillableSurvivors(encoder, index, resolution),
                () -> new SpillableSurvivors(encoder, new HashKeyIndex(encoder.hasTextKeys()), resolution),
                budgetBytes,
                nodeHasRoom,
                spill);
    }

    @Override
    public void addLogRecords(Changes records)
    {
        survivors.add(HashSpiller.Input.FIRST, records);
    }

    @Override
    public boolean needsBaseRows()
    {
        return survivors.needsSecondInput() || encoder.needsAllBaseRows();
    }

    @Override
    public void addBaseRows(Changes rows)
    {
        survivors.endInput(HashSpiller.Input.FIRST);
        survivors.add(HashSpiller.Input.SECOND, rows);
    }

    @Override
    public Optional<Resolution> finishSome()
    {
        return survivors.finishSome() ? Optional.of(resolution.build()) : Optional.empty();
    }

    @Override
    public long retainedBytes()
    {
        return survivors.retainedBytes() + resolution.build().retainedBytes() + spill.retainedBytes();
    }

    @Override
    public void close()
    {
        spill.close();
    }
}
