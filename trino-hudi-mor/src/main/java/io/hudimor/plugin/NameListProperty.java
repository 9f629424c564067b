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

import io.trino.spi.session.PropertyMetadata;
import io.trino.spi.type.ArrayType;

import java.util.Collection;
import java.util.List;
import java.util.Objects;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Locale.ENGLISH;

/**
 * A session or table property that holds column names.
 */
final class NameListProperty
{
    private NameListProperty() {}

    static PropertyMetadata<?> of(String name, String description, List<String> defaultNames)
    {
        return new PropertyMetadata<>(name, description, new ArrayType(VARCHAR), List.class, defaultNames, false, value -> names((Collection<?>) value), value -> value);
    }

    static List<String> names(Collection<?> values)
    {
        return values.stream()
                .filter(Objects::nonNull)
                .map(value -> value.toString().toLowerCase(ENGLISH))
                .collect(toImmutableList());
    }
}
