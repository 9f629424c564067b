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
import io.hudimor.reader.storage.FileBytes;

import java.util.ArrayList;
import java.util.List;

/**
 * Stands for a file in storage, and notes the size of each read.
 */
public final class RecordingBytes
        implements FileBytes
{
    private final byte[] content;
    private final List<Integer> reads = new ArrayList<>();

    public RecordingBytes(byte[] content)
    {
        this.content = content;
    }

    /**
     * The sizes of the reads since the last call.
     */
    public List<Integer> takeReads()
    {
        List<Integer> taken = ImmutableList.copyOf(reads);
        reads.clear();
        return taken;
    }

    @Override
    public String name()
    {
        return "recorded";
    }

    @Override
    public long length()
    {
        return content.length;
    }

    @Override
    public void read(long position, byte[] buffer, int offset, int length)
    {
        checkRange(position, length);
        reads.add(length);
        System.arraycopy(content, (int) position, buffer, offset, length);
    }

    @Override
    public boolean isInMemory()
    {
        return false;
    }
}
