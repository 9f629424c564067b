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

/**
 * What the merge knows of a log record, or of the survivor that it became. {@link VersionOrder} says what follows from it.
 */
final class VersionFlags
{
    static final int DELETE = 1;
    /**
     * The version is an entry of a delete block, as opposed to a row that is marked as deleted.
     */
    static final int ENTRY = 1 << 1;
    /**
     * The version is a delete with no ordering value that can be compared, such as one from SQL's DELETE.
     */
    static final int NATURAL = 1 << 2;
    /**
     * The ordering value is the first microsecond of a millisecond, and stands for any time in it.
     */
    static final int CUT_TO_MILLIS = 1 << 3;
    static final int NULL_ORDERING = 1 << 4;
    /**
     * The version lacks some columns.
     */
    static final int PARTIAL = 1 << 5;
    /**
     * The version is combined with the one that it meets, whichever wins.
     */
    static final int FILLS = 1 << 6;
    /**
     * The version came after a delete that ended the key's history.
     */
    static final int AFRESH = 1 << 7;
    /**
     * The entry is no record of its own, but the next source of a survivor that was spilled.
     */
    static final int CONTINUES = 1 << 8;
    /**
     * The survivor has met its base row.
     */
    static final int CONSUMED = 1 << 9;
    /**
     * The value that is compared with the base row's is null. The flag is set only where that is not the value that orders log records.
     */
    static final int NULL_BASE_ORDERING = 1 << 10;
    /**
     * The key's latest record deletes it, even if that record lost by its ordering value.
     */
    static final int DELETED_LAST = 1 << 11;

    private VersionFlags() {}

    static boolean has(int flags, int any)
    {
        return (flags & any) != 0;
    }
}
