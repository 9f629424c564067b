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
package io.hudimor.reader.timeline;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;

import java.util.Collection;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static io.hudimor.reader.timeline.InstantTimes.BEFORE_ALL;
import static io.hudimor.reader.timeline.InstantTimes.isAtOrBefore;
import static io.hudimor.reader.timeline.InstantTimes.later;
import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

/**
 * Works out which commits precede an upgrade to version 8 from the files that they wrote. The archive keeps no other mark of an upgrade.
 */
final class UpgradeEvidence
{
    // DataFileName parses whole file names, but its package depends on this one. Only these two parts are needed here.
    private static final Pattern FILE_ID = Pattern.compile("\\.?([^_]*)_.*");
    private static final Pattern INLINE_LOG_INSTANT = Pattern.compile("\\.[^_]+_(\\d+)\\.log\\..*");

    private final Predicate<String> isReplace;
    private final ListMultimap<FileGroup, GroupWrite> writes = ArrayListMultimap.create();
    private String lastOldLog = BEFORE_ALL;

    private record FileGroup(String partition, String fileId) {}

    private record GroupWrite(TimelineInstant instant, boolean wroteBaseFile) {}

    /**
     * @param isReplace whether a requested time is that of a clustering or another replacecommit
     */
    UpgradeEvidence(Predicate<String> isReplace)
    {
        this.isReplace = requireNonNull(isReplace, "isReplace is null");
    }

    void add(TimelineInstant write, CommitMetadata commit)
    {
        if (commit.isTableService()) {
            return;
        }
        commit.filesByPartition().forEach((partition, file) -> {
            // From version 8 a log is named after its own commit, or after the resize of its bucket. Any other name shows an older writer.
            Matcher log = INLINE_LOG_INSTANT.matcher(file.name());
            if (log.matches() && !log.group(1).equals(write.time()) && !isReplace.test(log.group(1))) {
                lastOldLog = later(lastOldLog, write.time());
            }
            boolean isBaseFile = !file.name().contains(".log.") && !file.name().contains(".deletes.");
            writes.put(new FileGroup(partition, FILE_ID.matcher(file.name()).replaceFirst("$1")), new GroupWrite(write, isBaseFile));
        });
    }

    /**
     * Returns the requested time of the last write that is proven to precede the upgrade, or {@link InstantTimes#BEFORE_ALL}.
     */
    String lastUpgradedWrite()
    {
        String last = lastOldLog;
        for (Collection<GroupWrite> group : writes.asMap().values()) {
            // A write of a base file conflicts with any other write to its group, so a later write cannot really have completed first.
            Optional<String> nextCompletion = Optional.empty();
            for (GroupWrite write : ImmutableList.sortedCopyOf(comparing((GroupWrite each) -> each.instant().time()).reversed(), group)) {
                String completion = write.instant().rangeTime();
                if (nextCompletion.isEmpty() || isAtOrBefore(completion, nextCompletion.get())) {
                    nextCompletion = Optional.of(completion);
                }
                else if (write.wroteBaseFile()) {
                    last = later(last, write.instant().time());
                }
            }
        }
        return last;
    }
}
