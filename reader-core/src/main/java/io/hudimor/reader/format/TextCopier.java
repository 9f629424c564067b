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
package io.hudimor.reader.format;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

/**
 * Copies texts one after another into an array. A call to copy a short text costs more than moving a fixed number of bytes,
 * of which the next text overwrites the excess.
 */
public final class TextCopier
{
    /**
     * A target needs this much room after its last text. A UUID fits in it.
     */
    public static final int SLACK = 5 * Long.BYTES;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

    private TextCopier() {}

    public static void append(byte[] source, int from, byte[] target, int to, int length)
    {
        if (length > SLACK || from > source.length - SLACK) {
            System.arraycopy(source, from, target, to, length);
            return;
        }
        for (int offset = 0; offset < SLACK; offset += Long.BYTES) {
            LONGS.set(target, to + offset, (long) LONGS.get(source, from + offset));
        }
    }
}
