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
package io.hudimor.reader.table;

import com.google.common.collect.ImmutableSet;

import java.util.Set;

/**
 * The value of {@code hoodie.table.version}, and what it says about the table's files. Code asks these questions and does not compare numbers.
 * <p>
 * Hudi 0.x writes versions 0 to 6. Hudi 1.x writes version 8 and later, and can also write version 6.
 */
public record TableVersion(int number)
{
    static final Set<Integer> READABLE = ImmutableSet.of(0, 1, 2, 3, 4, 5, 6, 8, 9, 10);

    private static final int HUDI_0_9 = 2;
    private static final int HUDI_0_14 = 6;
    private static final int HUDI_1_0 = 8;
    private static final int HUDI_1_1 = 9;

    /**
     * Returns whether a log is named after the commit that wrote it. In earlier versions it is named after its slice.
     */
    public boolean namesLogsByCommit()
    {
        return number >= HUDI_1_0;
    }

    /**
     * Returns whether a later commit can append to a log, so that the log's length at one commit need not be its length now.
     */
    public boolean appendsToLogs()
    {
        return !namesLogsByCommit();
    }

    /**
     * Returns whether a commit names every log that it wrote. Releases before 0.9 may name only another log of the same slice.
     */
    public boolean commitsNameEveryLog()
    {
        return number >= HUDI_0_9;
    }

    /**
     * Returns whether the table's indexes are described in a file of index definitions.
     */
    public boolean hasIndexDefinitions()
    {
        return number >= HUDI_1_0;
    }

    /**
     * Returns whether {@code hoodie.record.merge.mode} decides the merge. In earlier versions the payload class does.
     */
    public boolean hasMergeMode()
    {
        return number >= HUDI_1_0;
    }

    /**
     * Returns whether this is a version from before Hudi 0.14. Hudi 1.x writes none of them, though it can downgrade a table to one.
     */
    public boolean precedesHudi014()
    {
        return number < HUDI_0_14;
    }

    /**
     * Returns whether this is version 6, the only one that both Hudi 0.x and Hudi 1.x write.
     */
    public boolean isWrittenByHudi0AndHudi1()
    {
        return number == HUDI_0_14;
    }

    /**
     * Returns whether writers of this version label the unit of every timestamp correctly.
     */
    public boolean labelsTimestampUnitsReliably()
    {
        return number >= HUDI_1_1;
    }

    public boolean isWrittenOnlyByHudi1()
    {
        return number > HUDI_0_14;
    }

    /**
     * Returns whether the table stores a version at all. Hudi stored none before 0.6, and calls that version 0.
     */
    public boolean isStored()
    {
        return number > 0;
    }

    /**
     * Returns whether the timeline has its own folder and stores completion times, where the table does not name its timeline layout.
     */
    boolean hasTimelineFolderByDefault()
    {
        return number >= HUDI_1_0;
    }

    /**
     * Returns the folder of the archive inside {@code .hoodie} in the old timeline layout, where the table names none.
     */
    public String defaultArchiveFolder()
    {
        return number < HUDI_0_9 ? "" : "archived";
    }
}
