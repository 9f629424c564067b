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
package io.hudimor.plugin;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.reflect.ClassPath;
import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigurationMetadata;
import io.airlift.configuration.ConfigurationMetadata.AttributeMetadata;
import io.hudimor.reader.error.HudiErrorCode;
import io.trino.plugin.hive.parquet.ParquetReaderConfig;
import io.trino.spi.connector.Connector;
import io.trino.spi.session.PropertyMetadata;
import io.trino.testing.TestingConnectorContext;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Keeps the tables in docs/configuration.md and docs/errors.md in step with the code.
 */
final class TestDocumentation
{
    private static final Pattern CODE = Pattern.compile("`([^`]+)`");

    @Test
    void testCatalogProperties()
            throws Exception
    {
        Map<String, String> defaults = new HashMap<>();
        for (ClassPath.ClassInfo type : ClassPath.from(getClass().getClassLoader()).getTopLevelClassesRecursive(getClass().getPackageName())) {
            if (Stream.of(type.load().getMethods()).anyMatch(method -> method.isAnnotationPresent(Config.class))) {
                defaults.putAll(defaults(type.load()));
            }
        }
        assertThat(propertyRows().stream().map(row -> code(row.getFirst())).filter(name -> name.startsWith("hudi."))).containsExactlyInAnyOrderElementsOf(defaults.keySet());

        defaults.putAll(defaults(ParquetReaderConfig.class));
        for (List<String> row : propertyRows()) {
            if (CODE.matcher(row.get(2)).matches()) {
                assertThat(code(row.get(2))).as("default of %s", row.getFirst()).isEqualTo(defaults.get(code(row.getFirst())));
            }
        }
    }

    @Test
    void testSessionProperties()
            throws IOException
    {
        Connector connector = new HudiConnectorFactory(Optional.empty())
                .create("documented", ImmutableMap.of("hudi.warehouse", "local:///warehouse", "fs.local.enabled", "true"), new TestingConnectorContext());
        List<String> names = connector.getSessionProperties().stream().map(PropertyMetadata::getName).toList();
        connector.shutdown();
        assertThat(propertyRows().stream().map(row -> code(row.get(1))).filter(name -> !name.isEmpty())).containsExactlyInAnyOrderElementsOf(names);
    }

    @Test
    void testErrorCodes()
            throws IOException
    {
        List<List<String>> rows = rows("errors.md", "| `HUDI_");
        assertThat(rows).allSatisfy(row -> assertThat(row).hasSize(4).doesNotContain(""));
        assertThat(rows.stream().map(row -> code(row.getFirst()) + " " + code(row.get(1))))
                .containsExactlyInAnyOrderElementsOf(Stream.of(HudiErrorCode.values()).map(error -> error + " " + error.toErrorCode().getType()).toList());
        assertThat(Stream.of(HudiErrorCode.values()).map(error -> error.toErrorCode().getCode())).doesNotHaveDuplicates();
    }

    private static Map<String, String> defaults(Class<?> type)
            throws Exception
    {
        Object config = type.getConstructor().newInstance();
        Map<String, String> defaults = new HashMap<>();
        for (AttributeMetadata attribute : ConfigurationMetadata.getValidConfigurationMetadata(type).getAttributes().values()) {
            defaults.put(attribute.getInjectionPoint().getProperty(), String.valueOf(attribute.getGetter().invoke(config)));
        }
        return defaults;
    }

    private static List<List<String>> propertyRows()
            throws IOException
    {
        return ImmutableList.copyOf(Iterables.concat(rows("configuration.md", "| `hudi."), rows("configuration.md", "| `parquet.")));
    }

    private static List<List<String>> rows(String page, String start)
            throws IOException
    {
        return Files.readAllLines(Path.of("..", "docs", page)).stream()
                .filter(line -> line.startsWith(start))
                .map(line -> Splitter.on('|').trimResults().splitToList(line.substring(1, line.length() - 1)))
                .toList();
    }

    private static String code(String cell)
    {
        return cell.replace("`", "");
    }
}
