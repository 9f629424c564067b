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

import io.airlift.slice.Slice;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.schema.ScalarConversions;
import io.hudimor.reader.schema.ScalarConversions.ValueText;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.table.RecordKeyFormat;
import io.hudimor.reader.table.TableProperties;
import io.trino.spi.block.Block;
import io.trino.spi.block.VariableWidthBlockBuilder;

import java.util.List;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * Gives the record key of rows: the stored one, or, for virtual keys, the text that Hudi builds from the key fields.
 */
final class KeyEncoder
{
    private final String table;
    private final RecordKeyFormat format;
    private final List<ScanColumn> columns;
    private final List<ValueText> texts;
    private final Slice deletePrefix;

    // Bit n is set once a value, or a delete, has started with the prefix n + 1 times.
    private long valuePrefixes;
    private long deletePrefixes;

    KeyEncoder(String table, TableProperties properties, HudiType.Struct schema)
    {
        this.table = table;
        this.format = new RecordKeyFormat(properties);
        this.columns = MergeRules.keyColumns(table, properties, schema);
        // A timestamp's text depends on a writer's option that is not stored.
        this.texts = columns.stream()
                .map(column -> ScalarConversions.text(column.type())
                        .orElseThrow(() -> MergeRules.refusal(table, "a virtual key on %s, of type %s".formatted(column.dottedPath(), column.type()))))
                .collect(toImmutableList());
        this.deletePrefix = utf8Slice(properties.storesRecordKeys() ? "" : format.onlyFieldPrefix().orElse(""));
    }

    List<ScanColumn> columns()
    {
        return columns;
    }

    FlatValues ofRows(String file, List<Block> blocks)
    {
        if (blocks.size() == 1 && columns.getFirst().type() == Scalar.STRING) {
            noteValuesWithPrefix(file, blocks.getFirst());
            return ofTexts(file, blocks.getFirst());
        }
        int count = blocks.getFirst().getPositionCount();
        VariableWidthBlockBuilder keys = VARCHAR.createBlockBuilder(null, count);
        StringBuilder key = new StringBuilder();
        for (int position = 0; position < count; position++) {
            key.setLength(0);
            for (int field = 0; field < blocks.size(); field++) {
                format.appendToVirtualKey(key, field, blocks.get(field).isNull(position) ? null : texts.get(field).of(blocks.get(field), position));
            }
            VARCHAR.writeString(keys, key.toString());
        }
        return ofTexts(file, keys.build());
    }

    /**
     * Encodes the keys of deletes. The complex generator can name even a single field, which the key built from a row does not.
     */
    FlatValues ofDeletes(String file, Block keys)
    {
        if (deletePrefix.length() == 0) {
            return ofTexts(file, keys);
        }
        VariableWidthBlockBuilder bare = VARCHAR.createBlockBuilder(null, keys.getPositionCount());
        for (int position = 0; position < keys.getPositionCount(); position++) {
            Slice key = VARCHAR.getSlice(keys, position);
            int skipped = hasPrefixAt(key, 0) ? deletePrefix.length() : 0;
            deletePrefixes |= prefixBit(key);
            bare.writeEntry(key, skipped, key.length() - skipped);
        }
        checkUnambiguous(file);
        return ofTexts(file, bare.build());
    }

    /**
     * Returns whether any row could still make a delete ambiguous.
     */
    boolean needsAllRows()
    {
        return deletePrefixes != 0 && columns.getFirst().type() == Scalar.STRING;
    }

    private void noteValuesWithPrefix(String file, Block values)
    {
        for (int position = 0; deletePrefix.length() > 0 && position < values.getPositionCount(); position++) {
            valuePrefixes |= values.isNull(position) ? 0 : prefixBit(VARCHAR.getSlice(values, position));
        }
        checkUnambiguous(file);
    }

    /**
     * Where values themselves start with {@code f:}, a delete of {@code f:v} can mean either {@code v} or {@code f:v}.
     */
    private void checkUnambiguous(String file)
    {
        if ((valuePrefixes & deletePrefixes) != 0) {
            throw MergeRules.refusal(table, "virtual keys that start with '%s' beside deletes that may or may not name their field, as in %s".formatted(deletePrefix.toStringUtf8(), file));
        }
    }

    private long prefixBit(Slice key)
    {
        int count = 0;
        while (count < Long.SIZE && hasPrefixAt(key, count * deletePrefix.length())) {
            count++;
        }
        return count == 0 ? 0 : 1L << (count - 1);
    }

    private boolean hasPrefixAt(Slice key, int offset)
    {
        return key.length() - offset >= deletePrefix.length() && key.equals(offset, deletePrefix.length(), deletePrefix, 0, deletePrefix.length());
    }

    private FlatValues ofTexts(String file, Block block)
    {
        FlatValues keys = FlatValues.ofKeyTexts(block);
        for (int position = 0; position < block.getPositionCount(); position++) {
            if (keys.isEmptyText(position)) {
                throw MergeRules.refusal(table, "a row with no record key in " + file);
            }
        }
        return keys;
    }
}
