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
package io.hudimor.benchmark.scan;

import java.math.BigDecimal;
import java.time.LocalDate;

/**
 * A row. Its values are {@link BigDecimal}, {@link LocalDate} or {@link String}, and never null.
 */
interface Item
{
    Object get(Column column);

    default BigDecimal number(Column column)
    {
        return (BigDecimal) get(column);
    }

    default LocalDate date(Column column)
    {
        return (LocalDate) get(column);
    }

    default String text(Column column)
    {
        return (String) get(column);
    }
}
