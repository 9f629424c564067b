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
package io.hudimor.reader.index;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.hudimor.reader.schema.AvroSchemas;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.storage.ListedFile;
import io.hudimor.reader.table.TableProperties;
import io.hudimor.reader.timeline.CommitMetadata;
import io.hudimor.reader.timeline.CommitMetadata.WrittenFile;
import io.hudimor.reader.timeline.Timeline;
import io.hudimor.reader.timeline.TimelineInstant;
import io.trino.cache.SafeCaches;

import java.util.Collection;
import java.util.List;

import static io.hudimor.reader.timeline.InstantTimes.isAfter;
import static io.trino.cache.CacheUtils.uncheckedCacheGet;

/**
 * Answers questions about the writes on a table's active timeline, which decide how far its indexes can be trusted. Thread-safe.
 */
public final class ActiveWrites
{
    // Each batch of planning goes through its partitions one by one, so few need to stay unpacked.
    private static final int UNPACKED_PARTITIONS = 64;

    private final Timeline timeline;
    private final List<CommitMetadata> commits;
    private final boolean logsCanGrow;
    private final Cache<String, ListMultimap<String, WrittenFile>> filesByPartition =
            SafeCaches.buildNonEvictableCache(CacheBuilder.newBuilder().concurrencyLevel(1).maximumSize(UNPACKED_PARTITIONS));

    /**
     * @param commits are in order of requested time
     */
    public ActiveWrites(TableProperties properties, Timeline timeline, Collection<CommitMetadata> commits)
    {
        this.timeline = timeline;
        this.commits = ImmutableList.copyOf(commits);
        this.logsCanGrow = properties.tableVersion().appendsToLogs();
    }

    /**
     * Says whether a write after the first was an insert. An insert does not look keys up, so it can put a key in a second file group, and the record index then names only one of the two.
     */
    boolean mayRepeatKeys()
    {
        return commits.stream().skip(1).anyMatch(commit -> commit.operation().contains("INSERT"));
    }

    /**
     * Says whether the commits prove that a slice's logs hold only keys which an index had found in that file group.
     * A log of an archived commit proves nothing. Nor does that of a bucket, whose writer counts a new key as an update.
     */
    boolean logsAddNoKeys(FileSlice slice)
    {
        return slice.logs().isEmpty() || (slice.base().isPresent() && !BucketPruner.mayBeBucket(slice) && slice.logs().stream().allMatch(log -> {
            List<WrittenFile> writes = of(slice, log.file());
            return !writes.isEmpty() && writes.getFirst().offset() == 0 && writes.stream().allMatch(write -> write.inserts() == 0);
        }));
    }

    /**
     * Says whether a write completed after a write that is still pending was requested.
     */
    boolean overtookPendingWrite()
    {
        for (TimelineInstant instant : timeline.instants()) {
            if (instant.isWrite() && !instant.isCompleted()) {
                return timeline.completedWrites().stream().anyMatch(write -> isAfter(write.rangeTime(), instant.time()));
            }
        }
        return false;
    }

    /**
     * Says whether every write whose schema has the column gives it its present type.
     */
    boolean agreeOnType(ScanColumn column)
    {
        return commits.stream()
                .flatMap(commit -> commit.schema().stream())
                .distinct()
                .flatMap(schema -> AvroSchemas.parse("a commit in " + timeline.folder(), schema).tableType().column(column.path()).stream())
                .allMatch(written -> written.type().equals(column.type()));
    }

    /**
     * Says whether statistics that count so many rows cover the whole file. A log that was appended to can have statistics for only its later blocks.
     */
    boolean isWholeFile(FileSlice slice, ListedFile file, long rows)
    {
        if (!logsCanGrow || slice.base().filter(base -> base.file().equals(file)).isPresent()) {
            return true;
        }
        List<WrittenFile> writes = of(slice, file);
        return !writes.isEmpty() && writes.getFirst().offset() == 0 && writes.stream().mapToLong(WrittenFile::rows).sum() == rows;
    }

    /**
     * Returns what the active commits wrote to a file, which is nothing if its commits are archived.
     */
    List<WrittenFile> of(FileSlice slice, ListedFile file)
    {
        String partition = slice.partition();
        return uncheckedCacheGet(filesByPartition, partition, () -> Multimaps.index(commits.stream().flatMap(commit -> commit.filesByPartition().get(partition).stream()).iterator(), WrittenFile::name))
                .get(file.name());
    }
}
