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
package io.hudimor.corpus;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A scenario file: header fields in comments, then statements that end with a semicolon and a line break.
 */
public record Scenario(String name, Map<String, String> header, List<String> statements)
{
    private static final Pattern HEADER_FIELD = Pattern.compile("-- (about|writer|tags|reads|read-options|omit|zone): (.*)");
    private static final Pattern COMMIT_REFERENCE = Pattern.compile("\\$\\{commit:(\\d+)}");
    private static final Set<String> UNRECORDED = Set.of("_hoodie_commit_seqno", "_hoodie_file_name");

    public interface Interpreter
    {
        /**
         * @param command the first word of the statement
         * @param argument the rest of it
         */
        void execute(String command, String argument)
                throws Exception;

        /**
         * The JSON of the table's present snapshot, as the writer's own engine reads it.
         */
        default String recordSnapshot()
                throws Exception
        {
            throw new UnsupportedOperationException("this writer has no reader");
        }
    }

    public static Scenario parse(Path file)
            throws IOException
    {
        Map<String, String> header = new HashMap<>();
        StringBuilder body = new StringBuilder();
        for (String line : Files.readAllLines(file)) {
            Matcher field = HEADER_FIELD.matcher(line);
            if (field.matches()) {
                header.put(field.group(1), field.group(2).trim());
            }
            else if (!line.startsWith("--")) {
                body.append(line).append('\n');
            }
        }
        List<String> statements = Stream.of(body.toString().split(";\\s*\n")).map(String::trim).filter(text -> !text.isEmpty()).toList();
        return new Scenario(file.getFileName().toString().replace(".sql", ""), Map.copyOf(header), statements);
    }

    public static Map<String, String> pairs(String text)
    {
        Map<String, String> pairs = new HashMap<>();
        for (String pair : text.trim().split("\\s+")) {
            pairs.put(pair.substring(0, pair.indexOf('=')), pair.substring(pair.indexOf('=') + 1));
        }
        return pairs;
    }

    public List<String> list(String field)
    {
        return header.containsKey(field) ? List.of(header.get(field).split(",\\s*")) : List.of();
    }

    public boolean records(String column)
    {
        return !UNRECORDED.contains(column) && !list("omit").contains(column);
    }

    /**
     * The table's JSON, as one reader sees it.
     */
    public Map<String, Object> recording(TableFolder table, List<List<String>> columns, List<Map<String, Object>> reads)
            throws IOException
    {
        Map<String, Object> result = new LinkedHashMap<>();
        result.put("about", header.get("about"));
        result.put("writer", header.get("writer"));
        result.put("table_version", Integer.parseInt(table.properties().getProperty("hoodie.table.version")));
        result.put("table_type", table.type());
        result.put("tags", list("tags"));
        result.put("columns", columns);
        result.put("reads", reads);
        return result;
    }

    /**
     * Replaces whatever is in the table's folder by the outcome of the statements.
     */
    public void run(TableFolder table, Interpreter interpreter)
            throws IOException
    {
        Files.createDirectories(table.path().getParent());
        TableFolder.deleteRecursively(table.path());
        WriterZone.enter(header.getOrDefault("zone", "UTC"));
        for (String template : statements) {
            try {
                String[] parts = expand(template, table).split("\\s+", 2);
                String argument = parts.length > 1 ? parts[1] : "";
                switch (parts[0]) {
                    case "!shell" -> shell(argument, table.path());
                    case "!uncommit" -> table.uncommitLast();
                    case "!resume" -> table.copy(argument).copyTo(table);
                    case "!keep" -> {
                        TableFolder copy = table.copy(argument);
                        table.copyTo(copy);
                        Files.writeString(Path.of(copy.path() + ".json"), interpreter.recordSnapshot());
                    }
                    default -> interpreter.execute(parts[0], argument);
                }
            }
            catch (Exception | LinkageError failure) {
                throw new IllegalStateException("at `" + template.lines().findFirst().orElseThrow() + "`", failure);
            }
        }
    }

    private String expand(String template, TableFolder table)
            throws IOException
    {
        String statement = template.replace("${table}", name)
                .replace("${path}", table.path().toString())
                .replace("${warehouse}", table.path().getParent().toString());
        Matcher commit = COMMIT_REFERENCE.matcher(statement);
        if (!commit.find()) {
            return statement;
        }
        List<TableFolder.Commit> commits = table.commits();
        return commit.replaceAll(reference -> commits.get(Integer.parseInt(reference.group(1)) - 1).requested());
    }

    private static void shell(String command, Path directory)
            throws IOException, InterruptedException
    {
        if (new ProcessBuilder("bash", "-ec", command).directory(directory.toFile()).inheritIO().start().waitFor() != 0) {
            throw new IllegalStateException("command failed: " + command);
        }
    }
}
