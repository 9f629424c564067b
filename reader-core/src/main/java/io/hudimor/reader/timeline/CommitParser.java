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
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.collect.ImmutableSet;
import io.hudimor.reader.format.StreamedValue;
import io.hudimor.reader.storage.ListedFile;
import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.timeline.CommitMetadata.ChangeLogs;
import io.hudimor.reader.timeline.CommitMetadata.WrittenFile;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.timeline.InstantTimes.isBefore;

/**
 * Extracts what planning needs from a commit while its file is streamed. The statistics of only one written file are in memory at a time.
 */
final class CommitParser
{
    private static final Set<String> NEEDED_STATISTICS = ImmutableSet.of(
            "path",
            "prevCommit",
            "baseFile",
            "logOffset",
            "logVersion",
            "logFiles",
            "fileSizeInBytes",
            "numWrites",
            "numInserts",
            "numUpdateWrites",
            "numDeletes",
            "cdcStats");
    // Writers store a word or zeros as prevCommit when there is no earlier commit.
    private static final Pattern REAL_INSTANT = Pattern.compile("[1-9]\\d{13,16}");

    private final PackedFiles.Builder files;
    private final PackedFiles.Builder replaced;
    private Optional<String> operation = Optional.empty();
    private boolean compacted;
    private Optional<String> oldestBase = Optional.empty();
    private JsonNode schemas = MissingNode.getInstance();

    private CommitParser(String file)
    {
        this.files = new PackedFiles.Builder(file);
        this.replaced = new PackedFiles.Builder(file);
    }

    static CommitMetadata parse(StreamedValue commit)
    {
        CommitParser parser = new CommitParser(commit.file());
        commit.forEachField(parser::readField);
        return parser.build();
    }

    private void readField(String name, StreamedValue value)
    {
        switch (name) {
            case "partitionToWriteStats" -> forEachInPartitions(value, (partition, stat) -> addFile(partition, stat.fields(NEEDED_STATISTICS::contains)));
            case "partitionToReplaceFileIds" -> forEachInPartitions(value, (partition, fileId) -> replaced.add(partition, PackedFileIds.asFile(fileId.scalar().asText())));
            case "extraMetadata" -> schemas = value.fields(key -> key.equals("schema") || key.equals("latest_schema"));
            case "operationType" -> operation = text(value.scalar());
            case "compacted" -> compacted = value.scalar().asBoolean();
            default -> {}
        }
    }

    private CommitMetadata build()
    {
        return new CommitMetadata(
                operationName(),
                files.build(),
                new PackedFileIds(replaced.build()),
                oldestBase,
                text(schemas.path("schema")).filter(schema -> !schema.equals("\"null\"")),
                text(schemas.path("latest_schema")));
    }

    private String operationName()
    {
        String name = operation.orElse("UNKNOWN");
        // Old releases name no operation for a compaction.
        if (name.equals("UNKNOWN") && compacted) {
            return "COMPACT";
        }
        return name;
    }

    private static void forEachInPartitions(StreamedValue partitions, BiConsumer<String, StreamedValue> action)
    {
        partitions.forEachField((spelling, items) -> {
            String partition = Storage.normalize(spelling);
            items.forEachItem(item -> action.accept(partition, item));
        });
    }

    private void addFile(String partition, JsonNode stat)
    {
        Optional<String> name = text(stat.path("path")).map(CommitParser::fileName);
        long rows = stat.path("numWrites").asLong();
        if (name.isPresent()) {
            long records = rows + stat.path("numDeletes").asLong();
            files.add(partition, new WrittenFile(name.get(), stat.path("logOffset").asLong(), length(stat), records, rows, stat.path("numInserts").asLong(), changeLogs(stat)));
        }

        // For a slice without a base file, prevCommit can be the instant of a write that was rolled back.
        boolean hadBaseFile = text(stat.path("baseFile")).isPresent() || !name.orElse("").contains(".log.");
        String base = stat.path("prevCommit").asText();
        if (hadBaseFile && (oldestBase.isEmpty() || isBefore(base, oldestBase.get())) && REAL_INSTANT.matcher(base).matches()) {
            oldestBase = Optional.of(base);
        }
    }

    /**
     * Returns the file's length, or 0 if the commit cannot be trusted for it. Before Hudi 0.7, which added {@code logFiles},
     * a commit names only the first log that it wrote to, but can record the size of a later one.
     */
    private static long length(JsonNode stat)
    {
        return stat.hasNonNull("logVersion") && !stat.has("logFiles") ? 0 : stat.path("fileSizeInBytes").asLong();
    }

    private static Optional<ChangeLogs> changeLogs(JsonNode stat)
    {
        List<ListedFile> logs = stat.path("cdcStats").propertyStream()
                .map(log -> new ListedFile(fileName(log.getKey()), log.getValue().asLong(), ListedFile.UNKNOWN_TIME))
                .collect(toImmutableList());
        if (logs.isEmpty() || !logs.stream().allMatch(log -> log.name().endsWith(".cdc"))) {
            return Optional.empty();
        }
        return Optional.of(new ChangeLogs(logs, stat.path("numInserts").asLong() + stat.path("numUpdateWrites").asLong() + stat.path("numDeletes").asLong()));
    }

    private static String fileName(String path)
    {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    private static Optional<String> text(JsonNode node)
    {
        return Optional.ofNullable(node.textValue()).filter(text -> !text.isEmpty());
    }
}
