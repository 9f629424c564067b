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
package io.hudimor.reader.scan;

import io.trino.spi.predicate.NullableValue;

import java.util.Map;
import java.util.Set;

/**
 * A conjunct of a filter that only the engine can evaluate. Planning tries it on the values that a folder allows.
 */
public interface RowCondition
{
    enum Outcome
    {
        MAY_PASS,
        FAILS,
        /**
         * The condition raises an error for these values, so a row that has them is not among its results.
         */
        RAISES_ERROR,
    }

    Set<TableColumn> columns();

    /**
     * @param values those of some of the columns
     */
    Outcome test(Map<TableColumn, NullableValue> values);
}
