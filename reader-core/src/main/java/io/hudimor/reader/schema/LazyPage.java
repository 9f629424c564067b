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
package io.hudimor.reader.schema;

import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.IntArrayBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.connector.SourcePage;
import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.function.ObjLongConsumer;

import static io.airlift.slice.SizeOf.sizeOf;

/**
 * A page that loads each column when it is first asked for.
 */
public abstract class LazyPage
        implements SourcePage
{
    private final @Nullable Block[] blocks;
    private int positionCount;

    protected LazyPage(int channelCount, int positionCount)
    {
        this.blocks = new Block[channelCount];
        this.positionCount = positionCount;
    }

    /**
     * Returns the column at the positions that are left.
     */
    protected abstract Block load(int channel);

    /**
     * Makes later loads return only these of the positions that are left. The array may be kept.
     */
    protected abstract void narrow(int[] positions);

    /**
     * Keeps a column that was decoded on the way to another.
     */
    protected final void keep(int channel, Block block)
    {
        blocks[channel] = block;
    }

    @Override
    public final int getPositionCount()
    {
        return positionCount;
    }

    @Override
    public final int getChannelCount()
    {
        return blocks.length;
    }

    @Override
    public final Block getBlock(int channel)
    {
        Block block = blocks[channel];
        if (block == null) {
            block = load(channel);
            blocks[channel] = block;
        }
        return block;
    }

    @Override
    public final Page getPage()
    {
        Block[] loaded = new Block[blocks.length];
        Arrays.setAll(loaded, this::getBlock);
        return new Page(positionCount, loaded);
    }

    @Override
    public final void selectPositions(int[] positions, int offset, int size)
    {
        int[] selected = Arrays.copyOfRange(positions, offset, offset + size);
        narrow(selected);
        positionCount = size;
        for (int channel = 0; channel < blocks.length; channel++) {
            Block block = blocks[channel];
            if (block != null) {
                blocks[channel] = select(block, selected);
            }
        }
    }

    /**
     * Returns some positions of a block, in the form that the engine's operators read fastest.
     */
    protected static Block select(Block block, int[] positions)
    {
        // Numbers are cheaper to copy once than to reach through a dictionary in every operator.
        if (block instanceof LongArrayBlock || block instanceof IntArrayBlock) {
            return block.copyPositions(positions, 0, positions.length);
        }
        // The ids are selected here, as a dictionary block's own selection would also count the entries in use, twice.
        if (block instanceof DictionaryBlock words) {
            int[] ids = new int[positions.length];
            for (int position = 0; position < ids.length; position++) {
                ids[position] = words.getRawIds()[words.getRawIdsOffset() + positions[position]];
            }
            return DictionaryBlock.createProjectedDictionaryBlock(ids.length, words.getDictionary(), ids, words.getDictionarySourceId());
        }
        return block.getPositions(positions, 0, positions.length);
    }

    @Override
    public final long getSizeInBytes()
    {
        long size = 0;
        for (Block block : blocks) {
            size += block == null ? 0 : block.getSizeInBytes();
        }
        return size;
    }

    @Override
    public final long getRetainedSizeInBytes()
    {
        long size = sizeOf(blocks);
        for (Block block : blocks) {
            size += block == null ? 0 : block.getRetainedSizeInBytes();
        }
        return size;
    }

    @Override
    public final void retainedBytesForEachPart(ObjLongConsumer<Object> consumer)
    {
        consumer.accept(blocks, sizeOf(blocks));
        for (Block block : blocks) {
            if (block != null) {
                block.retainedBytesForEachPart(consumer);
            }
        }
    }
}
