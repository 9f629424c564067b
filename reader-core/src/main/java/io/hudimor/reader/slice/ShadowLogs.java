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
package io.hudimor.reader.slice;

import com.google.common.collect.ImmutableSet;

import java.util.Set;
import java.util.function.Predicate;

/**
 * Recognizes the logs that hold second copies of records. While a resize of consistent-hashing buckets is pending,
 * writers log each record to its old bucket and again to a new one.
 * They name the second log after the resize, and a read must ignore that log until the resize takes effect.
 *
 * @param unfinished the requested times of the resizes that have not taken effect for a read
 * @param isRolledBack whether a time belongs on the active timeline, but is not there
 */
public record ShadowLogs(Set<String> unfinished, Predicate<String> isRolledBack)
{
    static final ShadowLogs NONE = new ShadowLogs(ImmutableSet.of(), _ -> false);

    public ShadowLogs
    {
        unfinished = ImmutableSet.copyOf(unfinished);
    }

    /**
     * @param groupStart the earliest instant in the names of the files of the log's group
     */
    boolean contains(DataFileName log, String groupStart)
    {
        // A log that is named after an abandoned compaction follows older files, and is the only copy of its records.
        return unfinished.contains(log.instant()) || (log.instant().equals(groupStart) && isRolledBack.test(log.instant()));
    }
}
