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
package io.hudimor.server;

import com.google.common.collect.ImmutableList;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static com.google.common.base.Preconditions.checkArgument;
import static io.airlift.configuration.ConfigurationLoader.loadPropertiesFrom;

/**
 * Writes the catalog files of one run.
 */
final class Catalogs
{
    private static final String HUDI_CATALOG = "hudi.properties";
    private static final Pattern STORE = Pattern.compile("([a-z0-9]+)://");
    private static final Map<String, String> FILE_SYSTEMS = Map.of("s3", "s3", "s3a", "s3", "gs", "gcs", "abfs", "azure", "abfss", "azure");
    // Trino expands these in every property, and has no way to escape one
    private static final Pattern SECRET_REFERENCE = Pattern.compile("\\$\\{[a-zA-Z][\\w-]*:[^}]+}");

    private Catalogs() {}

    /**
     * @param warehouse a local folder, or a location in a store
     */
    static Properties overrides(String warehouse, List<String> assignments)
            throws IOException
    {
        Matcher store = STORE.matcher(warehouse);
        String path = store.lookingAt() ? warehouse : "local://" + Path.of(warehouse).toRealPath();
        checkArgument(!SECRET_REFERENCE.matcher(path).find(), "Trino would take part of the warehouse path for a reference to a secret; rename the folder: %s", path);

        Properties overrides = new Properties();
        // Trino trims values, and the connector refuses what looks like a comment. A slash at the end prevents both
        overrides.setProperty("hudi.warehouse", path + (path.chars().anyMatch(character -> character <= ' ') ? "/" : ""));
        if (store.lookingAt() && FILE_SYSTEMS.containsKey(store.group(1))) {
            overrides.setProperty("fs.%s.enabled".formatted(FILE_SYSTEMS.get(store.group(1))), "true");
        }
        for (String assignment : assignments) {
            int separator = assignment.indexOf('=');
            checkArgument(separator > 0, "A catalog property must be KEY=VALUE");
            overrides.setProperty(assignment.substring(0, separator), assignment.substring(separator + 1));
        }
        return overrides;
    }

    /**
     * Copies every catalog, with the overrides applied to catalog {@code hudi}, and returns the new files.
     */
    static List<Path> copy(Path source, Path destination, Properties overrides)
            throws IOException
    {
        checkArgument(Files.exists(source.resolve(HUDI_CATALOG)), "The catalog file is missing: %s", source.resolve(HUDI_CATALOG));
        ImmutableList.Builder<Path> copies = ImmutableList.builder();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(source, "*.properties")) {
            for (Path file : files) {
                Properties properties = new Properties();
                properties.putAll(loadPropertiesFrom(file.toString()));
                if (file.endsWith(HUDI_CATALOG)) {
                    properties.putAll(overrides);
                }
                Path copy = destination.resolve(file.getFileName());
                try (OutputStream output = Files.newOutputStream(copy)) {
                    properties.store(output, null);
                }
                copies.add(copy);
            }
        }
        return copies.build();
    }
}
