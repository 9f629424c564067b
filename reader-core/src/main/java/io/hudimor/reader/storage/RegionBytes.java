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
package io.hudimor.reader.storage;

import io.airlift.slice.Slice;

record RegionBytes(String name, FileBytes whole, long start, long length)
        implements FileBytes
{
    @Override
    public void read(long position, byte[] buffer, int offset, int length)
    {
        checkRange(position, length);
        whole.read(start + position, buffer, offset, length);
    }

    @Override
    public Slice read(long position, int length)
    {
        checkRange(position, length);
        return whole.read(start + position, length);
    }

    @Override
    public String identity()
    {
        return whole.identity() + ":" + start + ":" + length;
    }

    @Override
    public boolean isInMemory()
    {
        return whole.isInMemory();
    }
}
