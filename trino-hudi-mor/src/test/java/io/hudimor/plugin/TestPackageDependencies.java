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

import io.hudimor.reader.testing.ClassReferences;
import org.junit.jupiter.api.Test;

import static org.assertj.core.api.Assertions.assertThat;

final class TestPackageDependencies
{
    @Test
    void testReaderIsUsedThroughScanApi()
            throws Exception
    {
        assertThat(ClassReferences.inModuleOf(HudiMorPlugin.class).entries())
                .filteredOn(reference -> reference.getValue().startsWith("io/hudimor/reader/"))
                .isNotEmpty()
                .filteredOn(reference -> !reference.getValue().matches("io/hudimor/reader/(scan|error|finding)/[\\w$]+"))
                .as("references to the reader's internal packages")
                .isEmpty();
    }
}
