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
package io.hudimor.peer.history;

public enum Step
{
    INSERT(2),
    UPSERT(10),
    /**
     * An upsert in which some records are marked deleted, and so carry an ordering value.
     */
    ORDERED_DELETE(5),
    /**
     * A delete by key alone.
     */
    NATURAL_DELETE(3),
    ADD_COLUMN(1),
    PROMOTE_COLUMN(2),
    /**
     * An upsert that writes its files and never commits.
     */
    FAILED_WRITE(2),
    /**
     * Undoes the write just before, whether it failed or committed.
     */
    ROLLBACK(2),
    SCHEDULE_COMPACTION(2),
    /**
     * A compaction that writes its files and does not commit.
     */
    FAILED_COMPACTION(1),
    COMPACTION(3),
    LOG_COMPACTION(2),
    CLUSTERING(2),
    SAVEPOINT(1),
    RESTORE(2),
    CLEAN_AND_ARCHIVE(3);

    private final int weight;

    Step(int weight)
    {
        this.weight = weight;
    }

    int weight()
    {
        return weight;
    }
}
