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
package io.hudimor.plugin;

import com.google.inject.Inject;
import io.hudimor.reader.scan.ReaderMemory;
import org.weakref.jmx.Managed;

/**
 * The memory that the readers of all catalogs hold on one node, those of metadata tables included, for JMX.
 */
public final class HudiMemory
{
    private final ReaderMemory memory;

    @Inject
    HudiMemory(ReaderMemory memory)
    {
        this.memory = memory;
    }

    @Managed
    public long getReservedBytes()
    {
        return memory.reservedBytes();
    }

    @Managed
    public int getWaitingReaders()
    {
        return memory.waitingReaders();
    }
}
