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

import java.util.Optional;

/**
 * The classes that a Kryo delete block may name. A name only ever selects one of these constants.
 */
enum KryoClass
{
    NULL,
    INT,
    LONG,
    SHORT,
    BYTE,
    FLOAT,
    DOUBLE,
    BOOLEAN,
    STRING,
    AVRO_STRING,
    SPARK_STRING,
    DECIMAL,
    LOCAL_DATE,
    SQL_DATE,
    SQL_TIMESTAMP,
    KEY,
    KEY_ARRAY,
    RECORD,
    RECORD_ARRAY;

    static Optional<KryoClass> byId(int id)
    {
        return Optional.ofNullable(switch (id) {
            case 0 -> INT;
            case 1 -> STRING;
            case 2 -> FLOAT;
            case 3 -> BOOLEAN;
            case 4 -> BYTE;
            case 6 -> SHORT;
            case 7 -> LONG;
            case 8 -> DOUBLE;
            // Hudi 0.12 registers Avro's Utf8 first, and 0.13 after its own classes.
            case 10, 27 -> AVRO_STRING;
            default -> null;
        });
    }

    static Optional<KryoClass> byName(String name)
    {
        return Optional.ofNullable(switch (name) {
            case "org.apache.hudi.common.model.HoodieKey" -> KEY;
            case "[Lorg.apache.hudi.common.model.HoodieKey;" -> KEY_ARRAY;
            case "org.apache.hudi.common.model.DeleteRecord" -> RECORD;
            case "[Lorg.apache.hudi.common.model.DeleteRecord;" -> RECORD_ARRAY;
            case "org.apache.spark.unsafe.types.UTF8String" -> SPARK_STRING;
            case "java.math.BigDecimal" -> DECIMAL;
            case "java.time.LocalDate" -> LOCAL_DATE;
            case "java.sql.Date" -> SQL_DATE;
            case "java.sql.Timestamp" -> SQL_TIMESTAMP;
            default -> null;
        });
    }
}
