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
package io.hudimor.plugin.report;

import com.google.common.collect.ImmutableList;
import io.trino.spi.connector.ColumnMetadata;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

import static io.trino.spi.type.VarcharType.VARCHAR;

final class PropertiesReport
        implements TableReport
{
    @Override
    public String suffix()
    {
        return "properties";
    }

    @Override
    public List<ColumnMetadata> columns()
    {
        return ImmutableList.of(new ColumnMetadata("key", VARCHAR), new ColumnMetadata("value", VARCHAR));
    }

    @Override
    public Stream<List<?>> rows(Subject subject)
    {
        // The properties are read without opening the table, as they show why a table is refused.
        Map<String, String> properties = subject.folder().readProperties().orElseGet(() -> subject.table().get().properties());
        return new TreeMap<>(properties).entrySet().stream().map(property -> ImmutableList.of(property.getKey(), property.getValue()));
    }
}
