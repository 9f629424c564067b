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
package io.hudimor.reader.log;

/**
 * The type that the ordering value of a delete was written in, which need not be the type of the ordering column.
 */
public enum DeleteValueKind
{
    NULL,

    // The following kinds have a number.
    INT,
    LONG,
    /**
     * The number counts days since the epoch.
     */
    DATE,
    TIME_MICROS,
    TIMESTAMP_MICROS,

    // The following kinds have a value.

    /**
     * The value is a {@code Boolean}.
     */
    BOOLEAN,
    /**
     * The value is a {@code Float}.
     */
    FLOAT,
    /**
     * The value is a {@code Double}.
     */
    DOUBLE,
    /**
     * The value is a {@code Slice} of UTF-8.
     */
    STRING,
    /**
     * The value is a {@code Slice}.
     */
    BYTES,
    /**
     * The value is a {@code BigDecimal}.
     */
    DECIMAL,
    /**
     * The value is a {@code List<DeleteValue>}, with one element for each ordering field.
     */
    TUPLE,
}
