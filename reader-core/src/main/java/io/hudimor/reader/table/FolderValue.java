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
package io.hudimor.reader.table;

import io.hudimor.reader.schema.DomainFilter;
import io.hudimor.reader.schema.PageMapping;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.predicate.Domain;
import io.trino.spi.type.Type;

import java.util.stream.IntStream;

import static io.trino.spi.type.TypeUtils.readNativeValue;

/**
 * One column in one partition. A row shows its stored value if the folder is a spelling of it, and otherwise the folder's own value.
 * No row can therefore show a value outside {@link #shownValues}, which makes pruning by folder exact.
 */
final class FolderValue
{
    private final Type type;
    private final Block value;
    private final Domain own;
    private final Domain spellings;

    /**
     * @param value the folder's own, as a block of one position
     */
    FolderValue(Type type, Block value, Domain spellings)
    {
        this.type = type;
        this.value = value;
        this.own = value.isNull(0) ? Domain.onlyNull(type) : Domain.singleValue(type, readNativeValue(type, value, 0));
        this.spellings = spellings;
    }

    Domain shownValues()
    {
        return spellings.contains(own) ? spellings : spellings.union(own);
    }

    /**
     * @param channel that holds the stored values. It stays undecoded if the folder spells only one value
     */
    PageMapping.Output show(int channel)
    {
        Domain otherSpellings = spellings.subtract(own);
        if (otherSpellings.isNone()) {
            return new PageMapping.Constant(value);
        }
        DomainFilter kept = new DomainFilter(otherSpellings);
        return new PageMapping.Derived(channel, stored -> show(stored, kept));
    }

    private Block show(Block stored, DomainFilter kept)
    {
        // A partition column's dictionary is tiny, so this rarely looks at each row.
        Block distinct = stored.getUnderlyingValueBlock();
        if (IntStream.range(0, distinct.getPositionCount()).noneMatch(position -> kept.matches(distinct, position))) {
            return RunLengthEncodedBlock.create(value, stored.getPositionCount());
        }
        BlockBuilder shown = type.createBlockBuilder(null, stored.getPositionCount());
        for (int position = 0; position < stored.getPositionCount(); position++) {
            if (kept.matches(stored, position)) {
                shown.append(stored.getUnderlyingValueBlock(), stored.getUnderlyingValuePosition(position));
            }
            else {
                shown.append(value.getUnderlyingValueBlock(), value.getUnderlyingValuePosition(0));
            }
        }
        return shown.build();
    }
}
