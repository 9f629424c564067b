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

import com.google.common.collect.ImmutableList;
import io.trino.spi.block.Block;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.connector.SourcePage;

import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Derives the columns of one page from those of another, and keeps them lazy.
 */
public record PageMapping(List<Output> outputs)
{
    public sealed interface Output {}

    public record Derived(int channel, UnaryOperator<Block> conversion)
            implements Output
    {
        public Derived(int channel)
        {
            this(channel, UnaryOperator.identity());
        }
    }

    /**
     * @param value a block of one position
     */
    public record Constant(Block value)
            implements Output {}

    public PageMapping
    {
        outputs = ImmutableList.copyOf(outputs);
    }

    public SourcePage apply(SourcePage page)
    {
        return isIdentity(page.getChannelCount()) ? page : new MappedPage(page, outputs);
    }

    private boolean isIdentity(int inputChannels)
    {
        for (int channel = 0; channel < outputs.size(); channel++) {
            if (!(outputs.get(channel) instanceof Derived derived) || derived.channel() != channel || !derived.conversion().equals(TypeResolver.UNCHANGED)) {
                return false;
            }
        }
        return inputChannels == outputs.size();
    }

    private static final class MappedPage
            extends LazyPage
    {
        private final SourcePage source;
        private final List<Output> outputs;

        MappedPage(SourcePage source, List<Output> outputs)
        {
            super(outputs.size(), source.getPositionCount());
            this.source = source;
            this.outputs = outputs;
        }

        @Override
        protected Block load(int channel)
        {
            return switch (outputs.get(channel)) {
                case Derived derived -> derived.conversion().apply(source.getBlock(derived.channel()));
                case Constant constant -> RunLengthEncodedBlock.create(constant.value(), getPositionCount());
            };
        }

        @Override
        protected void narrow(int[] positions)
        {
            source.selectPositions(positions, 0, positions.length);
        }
    }
}
