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

import java.util.UUID;

import static java.util.Locale.ENGLISH;

/**
 * The columns of every table but for its padding, after TPC-H's line items.
 */
enum Column
{
    ID,
    UUID,
    PART,
    SUPPLIER,
    QUANTITY,
    PRICE,
    DISCOUNT,
    TAX,
    FLAG,
    STATUS,
    SHIPPED,
    RECEIVED,
    MODE,
    NOTE,
    TS,
    REGION;

    private final String fieldName = name().toLowerCase(ENGLISH);

    String fieldName()
    {
        return fieldName;
    }
}
