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
package io.hudimor.corpus.avro;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.hudimor.corpus.Scenario;
import io.hudimor.corpus.Steps;
import io.hudimor.corpus.TableFolder;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Records a table that no Spark reader can read, with Hudi's Java classes: {@code WAREHOUSE OUT SCENARIO.sql...}
 */
public final class AvroRecorder
{
    private AvroRecorder() {}

    public static void main(String[] args)
            throws IOException
    {
        Steps steps = new Steps();
        Path output = Files.createDirectories(Path.of(args[1]));
        for (int index = 2; index < args.length; index++) {
            Scenario scenario = Scenario.parse(Path.of(args[index]));
            TableFolder table = new TableFolder(Path.of(args[0], scenario.name()));
            steps.attempt("record", scenario.name(), () -> new ObjectMapper().writeValue(output.resolve(scenario.name() + ".json").toFile(), record(scenario, table)));
        }
        steps.exit();
    }

    private static Map<String, Object> record(Scenario scenario, TableFolder folder)
            throws Exception
    {
        TableReader table = new TableReader(folder.path().toString());
        List<Schema.Field> columns = table.schema().getFields().stream().filter(field -> scenario.records(field.name())).toList();
        List<Map<String, Object>> reads = new ArrayList<>();
        for (String read : List.of("snapshot", "read_optimized")) {
            List<List<Object>> rows = new ArrayList<>();
            for (String partition : partitions(folder.path())) {
                for (IndexedRecord record : table.read(partition, read.equals("snapshot"))) {
                    rows.add(columns.stream().map(field -> AvroSpelling.value(record.get(field.pos()), field.schema())).toList());
                }
            }
            rows.sort(Comparator.comparing(Object::toString));
            reads.add(Map.of("read", read, "rows", rows));
        }
        return scenario.recording(folder, columns.stream().map(field -> List.of(field.name(), AvroSpelling.type(field.schema()))).toList(), reads);
    }

    private static List<String> partitions(Path table)
            throws IOException
    {
        try (Stream<Path> files = Files.walk(table)) {
            return files.filter(file -> file.getFileName().toString().startsWith(".hoodie_partition_metadata"))
                    .map(file -> table.relativize(file.getParent()).toString())
                    .toList();
        }
    }
}
