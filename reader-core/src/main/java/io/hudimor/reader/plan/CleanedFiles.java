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
package io.hudimor.reader.plan;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.SetMultimap;
import io.hudimor.reader.format.StreamedValue;
import io.hudimor.reader.slice.DataFileName;
import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.timeline.PlanningMemory;

import java.util.AbstractMap;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiConsumer;

import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.airlift.slice.SizeOf.instanceSize;

/**
 * What one run of the cleaner removed, or plans to remove.
 *
 * @param earliestRetained the commit from which on the cleaner's policy keeps every version, if the policy counts commits
 * @param slicesByPartition the file group and the instant in the name of each removed file
 */
record CleanedFiles(Optional<String> earliestRetained, SetMultimap<String, SliceId> slicesByPartition)
{
    // Each entry is a SliceId with a typical file id and instant time, in a hash table.
    private static final long ENTRY_BYTES = instanceSize(SliceId.class)
            + estimatedSizeOf(new UUID(0, 0) + "-0")
            + estimatedSizeOf("yyyyMMddHHmmssSSS")
            + instanceSize(AbstractMap.SimpleEntry.class);

    /**
     * @param clean the metadata of a completed clean, or the plan of a pending one
     */
    static CleanedFiles parse(StreamedValue clean)
    {
        SetMultimap<String, SliceId> slices = HashMultimap.create();
        BiConsumer<String, StreamedValue> add = (spelling, paths) -> {
            String partition = Storage.normalize(spelling);
            paths.forEachItem(item -> {
                String path = (item.shape() == StreamedValue.Shape.OBJECT ? item.field("filePath") : item.scalar()).asText();
                DataFileName.parse(path.substring(path.lastIndexOf('/') + 1)).ifPresent(name -> slices.put(partition, SliceId.of(name)));
                PlanningMemory.checkParsed(clean.file(), ENTRY_BYTES * slices.size());
            });
        };
        StringBuilder earliest = new StringBuilder();
        clean.forEachField((name, value) -> {
            switch (name) {
                case "partitionMetadata" -> value.forEachField((partition, metadata) -> metadata.forEachField((kind, paths) -> {
                    if (kind.equals("deletePathPatterns")) {
                        add.accept(partition, paths);
                    }
                }));
                case "filePathsToBeDeletedPerPartition", "filesToBeDeletedPerPartition" -> value.forEachField(add);
                case "earliestCommitToRetain" -> earliest.append(value.scalar().asText(""));
                case "earliestInstantToRetain" -> earliest.append(value.field("timestamp").asText(""));
                default -> {}
            }
        });
        return new CleanedFiles(Optional.of(earliest.toString()).filter(time -> !time.isEmpty()), ImmutableSetMultimap.copyOf(slices));
    }

    long retainedBytes()
    {
        return ENTRY_BYTES * slicesByPartition.size();
    }
}
