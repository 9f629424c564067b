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
package io.hudimor.reader.table;

import static java.util.Locale.ENGLISH;

/**
 * How the writer derives record keys and partition paths from a row.
 */
public enum KeyGenerator
{
    SIMPLE,
    COMPLEX,
    NON_PARTITIONED,
    TIMESTAMP,
    CUSTOM,
    UNKNOWN;

    /**
     * @param name a class name before Hudi 1.0, and a type name from then on
     */
    static KeyGenerator of(String name)
    {
        String kind = name.replaceFirst("^org\\.apache\\.hudi\\.keygen\\.(\\w+?)(Avro)?KeyGenerator$", "$1").toUpperCase(ENGLISH).replaceFirst("_AVRO$", "");
        return switch (kind) {
            case "SIMPLE" -> SIMPLE;
            case "COMPLEX" -> COMPLEX;
            case "NONPARTITIONED", "NON_PARTITION" -> NON_PARTITIONED;
            case "TIMESTAMPBASED", "TIMESTAMP" -> TIMESTAMP;
            case "CUSTOM" -> CUSTOM;
            default -> UNKNOWN;
        };
    }
}
