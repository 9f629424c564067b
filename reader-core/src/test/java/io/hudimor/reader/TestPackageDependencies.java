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
package io.hudimor.reader;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.SetMultimap;
import com.google.common.graph.Graph;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.ImmutableGraph;
import io.hudimor.reader.error.HudiErrorCode;
import io.hudimor.reader.testing.ClassReferences;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.net.URISyntaxException;
import java.util.Set;

import static org.assertj.core.api.Assertions.assertThat;

final class TestPackageDependencies
{
    private static final String ROOT = "io/hudimor/reader/";

    // A package may use every package that it reaches along these edges
    private static final Graph<String> LAYERS = layers(
            "finding -> error",
            "storage -> error",
            "table -> schema",
            "schema -> storage",
            "hfile -> storage",
            "format -> schema hfile",
            "timeline -> table schema format",
            "slice -> table timeline schema",
            "log -> format timeline slice",
            "merge -> log table",
            "custom -> merge",
            "read -> slice merge custom",
            "index -> read",
            "plan -> index finding",
            "changes -> read",
            "scan -> plan changes");
    // These released classes only delegate to their successors in a higher layer.
    private static final Set<String> DEPRECATED_DELEGATES = ImmutableSet.of(ROOT + "read/ChangeReader");

    private final SetMultimap<String, String> references;

    TestPackageDependencies()
            throws IOException, URISyntaxException
    {
        references = ClassReferences.inModuleOf(HudiErrorCode.class);
    }

    @Test
    void testLayersHaveNoCycle()
    {
        assertThat(Graphs.hasCycle(LAYERS)).isFalse();
    }

    @Test
    void testEveryClassIsInALayer()
    {
        assertThat(references.keySet()).isNotEmpty().allMatch(name -> LAYERS.nodes().contains(layerOf(name)));
    }

    @Test
    void testPackagesDependOneWay()
    {
        assertThat(references.entries())
                .filteredOn(reference -> reference.getValue().startsWith(ROOT) && !DEPRECATED_DELEGATES.contains(reference.getKey()))
                .filteredOn(reference -> !Graphs.reachableNodes(LAYERS, layerOf(reference.getKey())).contains(layerOf(reference.getValue())))
                .as("references against the order of the packages")
                .isEmpty();
    }

    @Test
    void testNoGuiceAndNoSession()
    {
        assertThat(references.entries())
                .filteredOn(reference -> reference.getValue().contains("/inject/") || reference.getValue().equals("io/trino/spi/connector/ConnectorSession"))
                .as("references that belong in the plugin")
                .isEmpty();
    }

    private static String layerOf(String className)
    {
        return className.replaceFirst("^" + ROOT + "(\\w+)/.*", "$1");
    }

    private static Graph<String> layers(String... rules)
    {
        ImmutableGraph.Builder<String> graph = GraphBuilder.directed().immutable();
        for (String rule : rules) {
            String[] sides = rule.split(" -> ");
            for (String used : sides[1].split(" ")) {
                graph.putEdge(sides[0], used);
            }
        }
        return graph.build();
    }
}
