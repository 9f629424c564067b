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

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.hudimor.corpus.Steps;
import io.hudimor.corpus.TableFolder;
import io.hudimor.corpus.TableFolder.Commit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.table.log.HoodieLogFormat;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;
import org.apache.hudi.storage.hadoop.HoodieHadoopStorage;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Turns tables of version 9 into version 10 with native logs, in place: {@code WAREHOUSE RECIPES.json}
 * <p>
 * Only the recipes whose table is in the warehouse are run.
 */
public final class NativeLogFixtures
{
    private static final Pattern INLINE_LOG = Pattern.compile("\\.(?<fileId>[^_]+)_(?<instant>\\d+)\\.log\\.(?<version>\\d+)_(?<token>[\\d-]+)");

    private final Recipe recipe;
    private final TableFolder table;
    private final Properties properties;

    private NativeLogFixtures(Recipe recipe, TableFolder table)
            throws IOException
    {
        this.recipe = recipe;
        this.table = table;
        this.properties = table.properties();
    }

    public static void main(String[] args)
            throws IOException
    {
        Steps steps = new Steps();
        for (JsonNode entry : new ObjectMapper().readTree(new File(args[1]))) {
            Recipe recipe = Recipe.of(entry);
            Path folder = Path.of(args[0], recipe.name());
            if (Files.exists(folder)) {
                steps.attempt("write", recipe.name(), () -> new NativeLogFixtures(recipe, new TableFolder(folder)).rewrite());
            }
        }
        steps.exit();
    }

    private void rewrite()
            throws IOException
    {
        TableFolder.deleteRecursively(table.path().resolve(".hoodie/metadata"));
        TableFolder.deleteRecursively(table.path().resolve(".hoodie/.index_defs"));
        List<Commit> commits = table.commits().stream().skip(recipe.inlineCommits()).toList();
        List<String> instants = commits.stream().map(Commit::requested).toList();
        Map<String, List<CommitRewriter.Replacement>> replacements = new HashMap<>();
        try (Stream<Path> files = Files.walk(table.path())) {
            for (Path file : files.toList()) {
                Matcher name = INLINE_LOG.matcher(file.getFileName().toString());
                if (name.matches() && instants.contains(name.group("instant"))) {
                    String stem = String.join("_", name.group("fileId"), name.group("token"), name.group("instant"), name.group("version"));
                    replacements.put(table.path().relativize(file).toString(), replace(file, stem));
                }
            }
        }
        for (Commit commit : commits) {
            CommitRewriter.rewrite(commit.file(), replacements);
        }

        properties.keySet().removeIf(key -> key.toString().startsWith("hoodie.table.metadata.") || key.equals("hoodie.table.index.defs.path"));
        properties.setProperty("hoodie.table.version", "10");
        if (recipe.inlineCommits() == 0) {
            properties.setProperty("hoodie.table.initial.version", "10");
        }
        try (OutputStream output = Files.newOutputStream(table.propertiesFile())) {
            properties.store(output, null);
        }
    }

    /**
     * A data block and a delete block of one log become two files that differ only in kind.
     */
    private List<CommitRewriter.Replacement> replace(Path inline, String stem)
            throws IOException
    {
        boolean eventTime = properties.getProperty("hoodie.record.merge.mode").equals("EVENT_TIME_ORDERING");
        List<String> orderingFields = eventTime ? List.of(properties.getProperty("hoodie.table.ordering.fields").split(",")) : List.of();
        String format = properties.getProperty("hoodie.table.base.file.format", "PARQUET").equals("ORC") ? "orc" : "parquet";
        StoragePath path = new StoragePath(inline.toUri());
        List<CommitRewriter.Replacement> replacements = new ArrayList<>();
        try (HoodieLogFormat.Reader blocks = HoodieLogFormat.newReader(new HoodieHadoopStorage(path, new HadoopStorageConfiguration(new Configuration())), new HoodieLogFile(path), null)) {
            while (blocks.hasNext()) {
                NativeLog log = NativeLog.of(blocks.next(), orderingFields);
                Path file = inline.resolveSibling(String.join(".", stem, log.kind(), format));
                ColumnarFiles.write(file, log.schema(), log.rows(), recipe.footer(log.header()));
                replacements.add(new CommitRewriter.Replacement(file.getFileName().toString(), Files.size(file), log.rows().size(), log.kind().equals("deletes")));
            }
        }
        Files.delete(inline);
        return replacements;
    }
}
