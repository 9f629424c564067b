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

import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeOperators;

import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.List;

import static io.trino.spi.function.InvocationConvention.InvocationArgumentConvention.BLOCK_POSITION;
import static io.trino.spi.function.InvocationConvention.InvocationArgumentConvention.BLOCK_POSITION_NOT_NULL;
import static io.trino.spi.function.InvocationConvention.InvocationReturnConvention.FAIL_ON_NULL;
import static io.trino.spi.function.InvocationConvention.simpleConvention;

/**
 * Pairs rows of two pages that are not distinct in some columns. No row gets more than one partner.
 */
final class RowMatcher
{
    static final int NONE = -1;

    private static final TypeOperators OPERATORS = new TypeOperators();

    private final int[] hashed;
    private final int[] compared;
    private final MethodHandle[] hashers;
    private final MethodHandle[] comparers;

    /**
     * The partner of each row of each page, or {@link #NONE}.
     */
    static final class Partners
    {
        final int[] ofLeft;
        final int[] ofRight;

        private Partners(int leftRows, int rightRows)
        {
            ofLeft = none(leftRows);
            ofRight = none(rightRows);
        }
    }

    /**
     * @param hashed some or all of the compared channels
     */
    RowMatcher(List<Type> types, int[] hashed, int[] compared)
    {
        this.hashed = hashed;
        this.compared = compared;
        this.hashers = Arrays.stream(hashed)
                .mapToObj(channel -> OPERATORS.getXxHash64Operator(types.get(channel), simpleConvention(FAIL_ON_NULL, BLOCK_POSITION_NOT_NULL)))
                .toArray(MethodHandle[]::new);
        this.comparers = Arrays.stream(compared)
                .mapToObj(channel -> OPERATORS.getIdenticalOperator(types.get(channel), simpleConvention(FAIL_ON_NULL, BLOCK_POSITION, BLOCK_POSITION)))
                .toArray(MethodHandle[]::new);
    }

    Partners match(Page left, Page right)
    {
        Partners partners = new Partners(left.getPositionCount(), right.getPositionCount());
        if (left.getPositionCount() == 0 || right.getPositionCount() == 0) {
            return partners;
        }
        long[] leftHashes = hashes(left);
        long[] rightHashes = hashes(right);
        // The unpaired left rows are chained in order. The heads of the buckets come after the rows' own links.
        int mask = Integer.highestOneBit(leftHashes.length) * 2 - 1;
        int[] links = none(leftHashes.length + mask + 1);
        for (int row = leftHashes.length - 1; row >= 0; row--) {
            int head = leftHashes.length + ((int) leftHashes[row] & mask);
            links[row] = links[head];
            links[head] = row;
        }
        for (int row = 0; row < rightHashes.length; row++) {
            for (int link = leftHashes.length + ((int) rightHashes[row] & mask); links[link] != NONE; link = links[link]) {
                int candidate = links[link];
                if (leftHashes[candidate] == rightHashes[row] && isIdentical(left, candidate, right, row)) {
                    partners.ofLeft[candidate] = row;
                    partners.ofRight[row] = candidate;
                    links[link] = links[candidate];
                    break;
                }
            }
        }
        return partners;
    }

    long[] hashes(Page page)
    {
        long[] hashes = new long[page.getPositionCount()];
        try {
            for (int index = 0; index < hashed.length; index++) {
                Block block = page.getBlock(hashed[index]);
                for (int row = 0; row < hashes.length; row++) {
                    hashes[row] = 31 * hashes[row] + (block.isNull(row) ? 0 : (long) hashers[index].invokeExact(block, row));
                }
            }
        }
        catch (Throwable e) {
            throw RowCodec.unchecked(e);
        }
        return hashes;
    }

    private boolean isIdentical(Page left, int leftRow, Page right, int rightRow)
    {
        try {
            for (int index = 0; index < compared.length; index++) {
                if (!(boolean) comparers[index].invokeExact(left.getBlock(compared[index]), leftRow, right.getBlock(compared[index]), rightRow)) {
                    return false;
                }
            }
            return true;
        }
        catch (Throwable e) {
            throw RowCodec.unchecked(e);
        }
    }

    private static int[] none(int count)
    {
        int[] rows = new int[count];
        Arrays.fill(rows, NONE);
        return rows;
    }
}
