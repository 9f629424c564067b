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

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.io.IOException;

import static io.hudimor.plugin.SharedTrino.SQL;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * Slips in a hand-edited hoodie.properties that would otherwise change the rows unnoticed.
 */
final class TestEditedProperties
{
    @ParameterizedTest
    @CsvSource(delimiter = '|', value = {
            "v9_event_time | hoodie.timeline.path=\"timeline\" | hoodie.timeline.path",
            "v9_event_time | hoodie.timeline.path=timeline # the default | hoodie.timeline.path",
            "v9_event_time | hoodie.table.ordering.fields=\"ts\" | ordering field \"ts\"",
            "v6_event_time | hoodie.table.precombine.field=ts # event time | ordering field ts # event time",
    })
    void testRefused(String name, String line, String cause)
            throws IOException
    {
        ScratchTable table = ScratchTable.of(name);
        table.setProperties(line);
        assertThatThrownBy(() -> SQL.query("TABLE " + table.name())).hasMessageContainingAll("HUDI_INVALID_METADATA", table.folder().toString(), cause);
    }
}
