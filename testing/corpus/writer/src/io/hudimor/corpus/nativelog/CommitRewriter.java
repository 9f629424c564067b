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
package io.hudimor.corpus.nativelog;

import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Makes a completed commit name the native files that replaced its inline logs.
 */
final class CommitRewriter
{
    record Replacement(String name, long size, int rows, boolean deletes) {}

    private CommitRewriter() {}

    /**
     * @param replacements by the inline log's path from the table root
     */
    @SuppressWarnings("unchecked")
    static void rewrite(Path file, Map<String, List<Replacement>> replacements)
            throws IOException
    {
        GenericRecord commit;
        try (DataFileReader<GenericRecord> reader = new DataFileReader<>(file.toFile(), new GenericDatumReader<>())) {
            commit = reader.next();
        }
        ((Map<Object, List<GenericRecord>>) commit.get("partitionToWriteStats")).replaceAll((partition, stats) -> stats.stream()
                .flatMap(stat -> rewrite(stat, partition.toString().isEmpty() ? "" : partition + "/", replacements))
                .toList());
        try (DataFileWriter<GenericRecord> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
            writer.create(commit.getSchema(), file.toFile()).append(commit);
        }
    }

    private static Stream<GenericRecord> rewrite(GenericRecord stat, String folder, Map<String, List<Replacement>> replacements)
    {
        if (stat.get("logFiles") instanceof List<?> logs) {
            stat.put("logFiles", logs.stream()
                    .flatMap(log -> replacements.containsKey(folder + log) ? replacements.get(folder + log).stream().map(Replacement::name) : Stream.of(log.toString()))
                    .toList());
        }
        List<Replacement> files = replacements.get(stat.get("path").toString());
        if (files == null) {
            return Stream.of(stat);
        }
        return files.stream().map(file -> {
            GenericRecord copy = GenericData.get().deepCopy(stat.getSchema(), stat);
            copy.put("path", folder + file.name());
            copy.put("fileSizeInBytes", file.size());
            copy.put("totalWriteBytes", file.size());
            copy.put("numDeletes", file.deletes() ? (long) file.rows() : 0L);
            if (file.deletes()) {
                List.of("numWrites", "numInserts", "numUpdateWrites").forEach(count -> copy.put(count, 0L));
            }
            return copy;
        });
    }
}
