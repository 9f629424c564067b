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

import com.google.common.primitives.Longs;

import static java.nio.charset.StandardCharsets.US_ASCII;

enum BlockKind
{
    DATA("DATABLK*"),
    ENCODED_DATA("DATABLKE"),
    ROOT_INDEX("IDXROOT2"),
    INTERMEDIATE_INDEX("IDXINTE2"),
    LEAF_INDEX("IDXLEAF2"),
    META("METABLKc"),
    FILE_INFO("FILEINF2"),
    TRAILER("TRABLK\"$");

    private final long magic;

    BlockKind(String magic)
    {
        this.magic = Longs.fromByteArray(magic.getBytes(US_ASCII));
    }

    long magic()
    {
        return magic;
    }
}
