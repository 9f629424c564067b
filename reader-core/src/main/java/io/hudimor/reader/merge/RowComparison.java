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

import io.hudimor.reader.merge.RowMatcher.Partners;
import io.trino.spi.Page;
import io.trino.spi.type.Type;
import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

import static com.google.common.base.Preconditions.checkState;
import static java.lang.Math.min;
import static java.util.Objects.requireNonNull;

/**
 * Finds the inserts, updates and deletes that turn one bag of rows into another.
 * <p>
 * Two versions of a file group have their unchanged rows in much the same order, so the sides are taken in step, and rows
 * that are the same in the two pages at hand cancel at once. Only the others are kept, to be matched at the end.
 * The order therefore decides the memory that is needed, and never the answer.
 */
public final class RowComparison
        implements AutoCloseable
{
    private static final int PAGE_ROWS = 4096;
    private static final Page NO_ROWS = new Page(0);

    private final RowMatcher sameInPage;
    private final RowMatcher same;
    private final Optional<RowMatcher> sameKey;
    private final SpillStore spill;
    private final HashSpiller<Page> unmatched;
    private final Set<Side> unfinished = EnumSet.allOf(Side.class);
    private final Deque<Supplier<Difference>> found = new ArrayDeque<>();
    private Page before = NO_ROWS;
    private Page after = NO_ROWS;
    private long foundBytes;
    private boolean drained;

    public enum Side
    {
        BEFORE,
        AFTER,
    }

    public record Difference(ChangeType type, Page rows) {}

    /**
     * @param compared the channels in which a difference counts
     * @param key some of those. With none, a changed row is a delete and an insert
     */
    public RowComparison(List<Type> types, int[] compared, int[] key, long budgetBytes, SpillStore spill)
    {
        this.same = new RowMatcher(types, compared, compared);
        this.sameInPage = key.length == 0 ? same : new RowMatcher(types, key, compared);
        this.sameKey = key.length == 0 ? Optional.empty() : Optional.of(new RowMatcher(types, key, key));
        this.spill = requireNonNull(spill, "spill is null");
        Supplier<HashSpiller.Contents<Page>> newBuffer = () -> new DiffBuffer(types, sameKey.orElse(same), this::classify);
        this.unmatched = new HashSpiller<>(newBuffer.get(), newBuffer, budgetBytes, _ -> true, spill);
    }

    /**
     * Returns the side that must be added to or finished next, or empty when both are finished.
     */
    public Optional<Side> wanted()
    {
        return unfinished.stream().filter(side -> (side == Side.BEFORE ? before : after).getPositionCount() == 0).findFirst();
    }

    public void add(Side side, Page rows)
    {
        checkState(wanted().equals(Optional.of(side)), "%s is not wanted", side);
        before = side == Side.BEFORE ? rows : before;
        after = side == Side.AFTER ? rows : after;
        cancelSameRows();
    }

    public void finish(Side side)
    {
        unfinished.remove(side);
        cancelSameRows();
    }

    /**
     * Does a bounded amount of work, once no side is wanted. Null if there is no difference just now.
     */
    public @Nullable Difference next()
    {
        if (found.isEmpty() && !drained) {
            foundBytes = 0;
            drained = unmatched.finishSome();
        }
        return found.isEmpty() ? null : found.removeFirst().get();
    }

    public boolean isFinished()
    {
        return drained && found.isEmpty();
    }

    public long retainedBytes()
    {
        return before.getRetainedSizeInBytes() + after.getRetainedSizeInBytes() + unmatched.retainedBytes() + foundBytes + spill.retainedBytes();
    }

    @Override
    public void close()
    {
        spill.close();
    }

    private void cancelSameRows()
    {
        while (wanted().isEmpty() && before.getPositionCount() + after.getPositionCount() > 0) {
            Partners partners = sameInPage.match(before, after);
            int beforeEnd = endOfMatches(partners.ofLeft);
            int afterEnd = endOfMatches(partners.ofRight);
            if (beforeEnd == 0) {
                // The shorter run is more likely the changed one, and the longer may yet meet its rows in the other side's next page.
                int beforeRows = before.getPositionCount();
                int afterRows = after.getPositionCount();
                beforeEnd = afterRows == 0 || beforeRows <= afterRows ? beforeRows : 0;
                afterEnd = beforeRows == 0 || afterRows <= beforeRows ? afterRows : 0;
            }
            before = retire(Side.BEFORE, before, partners.ofLeft, beforeEnd);
            after = retire(Side.AFTER, after, partners.ofRight, afterEnd);
        }
    }

    /**
     * Keeps the unmatched rows below {@code end} for later, and returns the rows from there on.
     */
    private Page retire(Side side, Page rows, int[] partners, int end)
    {
        int[] positions = IntStream.range(0, end).filter(row -> partners[row] == RowMatcher.NONE).toArray();
        if (positions.length > 0) {
            unmatched.add(side == Side.BEFORE ? HashSpiller.Input.FIRST : HashSpiller.Input.SECOND, rows.getPositions(positions, 0, positions.length));
        }
        return end == partners.length ? NO_ROWS : rows.getRegion(end, partners.length - end);
    }

    private void classify(Page oldRows, Page newRows)
    {
        // Where a key repeats, its unchanged rows must cancel before the others pair up.
        Partners unchanged = same.match(oldRows, newRows);
        Page removed = withoutPartner(oldRows, unchanged.ofLeft);
        Page added = withoutPartner(newRows, unchanged.ofRight);
        Optional<Partners> updates = sameKey.map(matcher -> matcher.match(removed, added));
        IntPredicate hasPostimage = row -> updates.isPresent() && updates.get().ofLeft[row] != RowMatcher.NONE;
        IntPredicate hasPreimage = row -> updates.isPresent() && updates.get().ofRight[row] != RowMatcher.NONE;
        report(ChangeType.DELETE, removed, hasPostimage.negate());
        report(ChangeType.UPDATE_PREIMAGE, removed, hasPostimage);
        report(ChangeType.UPDATE_POSTIMAGE, added, hasPreimage);
        report(ChangeType.INSERT, added, hasPreimage.negate());
        foundBytes = oldRows.getRetainedSizeInBytes() + newRows.getRetainedSizeInBytes();
    }

    private void report(ChangeType type, Page rows, IntPredicate chosen)
    {
        int[] positions = IntStream.range(0, rows.getPositionCount()).filter(chosen).toArray();
        for (int first = 0; first < positions.length; first += PAGE_ROWS) {
            int offset = first;
            found.add(() -> new Difference(type, rows.copyPositions(positions, offset, min(PAGE_ROWS, positions.length - offset))));
        }
    }

    private static Page withoutPartner(Page rows, int[] partners)
    {
        int[] positions = IntStream.range(0, partners.length).filter(row -> partners[row] == RowMatcher.NONE).toArray();
        return rows.getPositions(positions, 0, positions.length);
    }

    private static int endOfMatches(int[] partners)
    {
        int end = partners.length;
        while (end > 0 && partners[end - 1] == RowMatcher.NONE) {
            end--;
        }
        return end;
    }
}
