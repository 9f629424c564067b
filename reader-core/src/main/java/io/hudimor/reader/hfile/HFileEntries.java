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
package io.hudimor.reader.hfile;

/**
 * Some entries of one data block, as offsets into {@link #data()}. The data is shared and must not be changed;
 * the arrays of offsets belong to the caller.
 */
public final class HFileEntries
{
    private final byte[] data;
    private final int[] keyStarts;
    private final int[] keyEnds;
    private final int[] valueStarts;
    private final int[] valueEnds;

    HFileEntries(byte[] data, int[] keyStarts, int[] keyEnds, int[] valueStarts, int[] valueEnds)
    {
        this.data = data;
        this.keyStarts = keyStarts;
        this.keyEnds = keyEnds;
        this.valueStarts = valueStarts;
        this.valueEnds = valueEnds;
    }

    public int count()
    {
        return keyStarts.length;
    }

    public byte[] data()
    {
        return data;
    }

    public int[] keyStarts()
    {
        return keyStarts;
    }

    public int[] keyEnds()
    {
        return keyEnds;
    }

    public int[] valueStarts()
    {
        return valueStarts;
    }

    public int[] valueEnds()
    {
        return valueEnds;
    }
}
