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
package io.hudimor.reader.scan;

import io.airlift.units.DataSize;
import io.hudimor.reader.storage.NodeMemory;

/**
 * The memory that all readers of one node hold. A server has one instance for all its catalogs. Thread-safe.
 */
public final class ReaderMemory
{
    private final NodeMemory memory = new NodeMemory();

    public long reservedBytes()
    {
        return memory.reservedBytes();
    }

    public int waitingReaders()
    {
        return memory.waitingReaders();
    }

    NodeMemory.Allowance allowance(DataSize limit)
    {
        return new NodeMemory.Allowance(memory, limit.toBytes());
    }
}
