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
package io.hudimor.reader.testing;

import com.google.common.collect.ImmutableList;
import io.airlift.slice.Slice;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

import static io.airlift.slice.Slices.utf8Slice;
import static io.airlift.slice.Slices.wrappedBuffer;
import static java.lang.Math.toIntExact;

/**
 * A whole block of a corpus log file, found without the product's log reader.
 */
public record CorpusLogBlock(String file, Map<Integer, Slice> header, Slice content)
{
    public static final int DELETE_TYPE = 1;
    public static final int AVRO_TYPE = 3;
    public static final int HFILE_TYPE = 4;

    private static final Slice MAGIC = utf8Slice("#HUDI#");

    public static List<CorpusLogBlock> ofType(int type)
            throws IOException
    {
        return ofType(type, CorpusFiles.tableNames());
    }

    public static List<CorpusLogBlock> ofType(int type, List<String> tables)
            throws IOException
    {
        ImmutableList.Builder<CorpusLogBlock> blocks = ImmutableList.builder();
        for (String table : tables) {
            for (Path file : CorpusFiles.filesUnder(CorpusFiles.table(table))) {
                if (file.getFileName().toString().matches("\\..*\\.log\\.[\\d_-]+")) {
                    addBlocks(file, type, blocks);
                }
            }
        }
        return blocks.build();
    }

    private static void addBlocks(Path file, int wantedType, ImmutableList.Builder<CorpusLogBlock> blocks)
            throws IOException
    {
        ByteBuffer input = ByteBuffer.wrap(Files.readAllBytes(file));
        while (input.remaining() > MAGIC.length() + Long.BYTES && take(input, MAGIC.length()).equals(MAGIC)) {
            long size = input.getLong();
            if (size > input.remaining()) {
                return;
            }
            int end = input.position() + (int) size;
            input.getInt();
            if (input.getInt() == wantedType) {
                Map<Integer, Slice> header = new HashMap<>();
                for (int entries = input.getInt(); entries > 0; entries--) {
                    header.put(input.getInt(), take(input, input.getInt()));
                }
                blocks.add(new CorpusLogBlock(file.toString(), header, take(input, toIntExact(input.getLong()))));
            }
            input.position(end);
        }
    }

    private static Slice take(ByteBuffer input, int length)
    {
        Slice bytes = wrappedBuffer(input.array(), input.position(), length);
        input.position(input.position() + length);
        return bytes;
    }
}
