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

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

import static io.airlift.configuration.ConfigurationLoader.loadPropertiesFrom;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestCatalogs
{
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"plain", "two words", "lake #2", "ends in a space ", "back\\slash", "a=b:c#d", "line\nbreak", "${HOME}", "données 表"})
    void testWarehousePathSurvives(String name)
            throws IOException
    {
        Path warehouse = Files.createDirectory(folder.resolve(name));
        Path link = Files.createSymbolicLink(folder.resolve("link"), warehouse);
        assertThat(catalog(link).get("hudi.warehouse"))
                .isEqualTo("local://" + warehouse.toRealPath() + (name.contains(" ") || name.contains("\n") ? "/" : ""));
    }

    @Test
    void testPropertiesAddAndReplace()
            throws IOException
    {
        assertThat(catalog(folder, "extra=a=b", "local.location=/data"))
                .containsEntry("connector.name", "hudi_mor")
                .containsEntry("extra", "a=b")
                .containsEntry("local.location", "/data");
    }

    @Test
    void testSecretReferenceInPathIsRefused()
            throws IOException
    {
        Path warehouse = Files.createDirectory(folder.resolve("${ENV:HOME}"));
        assertThatThrownBy(() -> catalog(warehouse)).hasMessageContaining("rename the folder");
    }

    private Map<String, String> catalog(Path warehouse, String... assignments)
            throws IOException
    {
        Path destination = Files.createDirectory(folder.resolve("catalogs"));
        Catalogs.copy(Path.of("../../etc/catalog"), destination, Catalogs.overrides(warehouse.toString(), List.of(assignments)));
        return loadPropertiesFrom(destination.resolve("hudi.properties").toString());
    }
}
