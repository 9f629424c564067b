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

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import io.airlift.slice.SizeOf;
import io.hudimor.reader.format.StreamedValue;
import io.hudimor.reader.storage.ListedFile;
import io.hudimor.reader.storage.Storage;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.airlift.slice.SizeOf.instanceSize;
import static io.airlift.slice.SizeOf.sizeOf;

/**
 * The parts of a completed write's metadata that planning needs.
 *
 * @param filesByPartition base and log files, without change logs, by the folder of their partition
 * @param oldestBase the earliest instant whose base file this write built on
 * @param schema the writer's schema, as Avro JSON
 * @param fieldIds the schema-on-read schema
 */
public record CommitMetadata(
        String operation,
        ListMultimap<String, WrittenFile> filesByPartition,
        SetMultimap<String, String> replacedFileIdsByPartition,
        Optional<String> oldestBase,
        Optional<String> schema,
        Optional<String> fieldIds)
{
    private static final Set<String> TABLE_SERVICES = ImmutableSet.of("CLUSTER", "COMPACT", "LOG_COMPACT", "INDEX");
    private static final int INSTANCE_SIZE = instanceSize(CommitMetadata.class);
    private static final int WRITTEN_FILE_INSTANCE_SIZE = instanceSize(WrittenFile.class);

    /**
     * @param offset where this write's bytes start, in a log that it appended to
     * @param length the size of the file after this write, or 0 if the commit does not tell
     * @param records the number of rows plus the number of deletes
     */
    public record WrittenFile(String name, long offset, long length, long records, long rows, long inserts, Optional<ChangeLogs> changeLogs) {}

    /**
     * @param files the change logs, whose paths are bare file names
     * @param changes how many rows the write says that it inserted, updated and deleted
     */
    public record ChangeLogs(List<ListedFile> files, long changes) {}

    public static CommitMetadata parse(JsonNode commit)
    {
        return from(StreamedValue.of("a commit", commit));
    }

    /**
     * Parses a commit into a packed form. Ask its multimaps only for their keys and for single partitions, because other views unpack every file.
     */
    public static CommitMetadata from(StreamedValue commit)
    {
        return CommitParser.parse(commit);
    }

    /**
     * Returns whether the write only moved rows between files. Such a write can carry a stale schema.
     */
    public boolean isTableService()
    {
        return TABLE_SERVICES.contains(operation);
    }

    public Set<String> touchedPartitions()
    {
        return Sets.union(filesByPartition.keySet(), replacedFileIdsByPartition.keySet());
    }

    public CommitMetadata withoutSchema()
    {
        return new CommitMetadata(operation, filesByPartition, replacedFileIdsByPartition, oldestBase, Optional.empty(), Optional.empty());
    }

    /**
     * Returns the files of all partitions, unpacking one partition at a time.
     */
    public Stream<Map.Entry<String, WrittenFile>> files()
    {
        return filesByPartition.keySet().stream().flatMap(partition -> filesByPartition.get(partition).stream().map(file -> Map.entry(partition, file)));
    }

    /**
     * Returns a partition that the write touched and whose path leads out of the table's folder, if there is one.
     */
    public Optional<String> partitionOutsideTable()
    {
        if (filesByPartition instanceof PackedFiles files && replacedFileIdsByPartition instanceof PackedFileIds replaced) {
            return files.outsideTable().or(replaced.files()::outsideTable);
        }
        return touchedPartitions().stream().filter(CommitMetadata::leadsOutOfTable).findFirst();
    }

    public long retainedBytes()
    {
        return INSTANCE_SIZE
                + estimatedSizeOf(operation)
                + retainedBytesOfFiles()
                + retainedBytesOfReplacedIds()
                + sizeOf(oldestBase, SizeOf::estimatedSizeOf)
                + sizeOf(schema, SizeOf::estimatedSizeOf)
                + sizeOf(fieldIds, SizeOf::estimatedSizeOf);
    }

    private long retainedBytesOfFiles()
    {
        if (filesByPartition instanceof PackedFiles packed) {
            return packed.retainedBytes();
        }
        return filesByPartition.values().stream().mapToLong(file -> WRITTEN_FILE_INSTANCE_SIZE + estimatedSizeOf(file.name())).sum();
    }

    private long retainedBytesOfReplacedIds()
    {
        if (replacedFileIdsByPartition instanceof PackedFileIds packed) {
            return packed.files().retainedBytes();
        }
        return replacedFileIdsByPartition.values().stream().mapToLong(SizeOf::estimatedSizeOf).sum();
    }

    static boolean leadsOutOfTable(String partition)
    {
        return !partition.isEmpty() && !Storage.staysInside(partition);
    }
}
