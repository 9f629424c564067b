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

import static java.util.Locale.ENGLISH;

/**
 * Who reads a table, and how.
 */
enum Way
{
    /**
     * This connector, on base files alone.
     */
    BASE,
    /**
     * This connector with its merge caches off.
     */
    FIRST,
    /**
     * This connector with its merge cache on.
     */
    REPEAT,
    /**
     * The same, right after a commit that updates 0.1% of the rows.
     */
    AFTER_COMMIT,
    /**
     * Trino's own connector, which reads base files alone.
     */
    STOCK,
    SPARK,
    FILE_GROUP_READER;

    boolean readsLogs()
    {
        return this != BASE && this != STOCK;
    }

    boolean isInTrino()
    {
        return this != SPARK && this != FILE_GROUP_READER;
    }

    boolean supports(Shape shape, Query query)
    {
        if (shape == Shape.STREAMING || shape == Shape.SMALL_COMMITS) {
            return shape == Shape.STREAMING ? this == REPEAT || this == AFTER_COMMIT : this == FIRST;
        }
        return switch (this) {
            case BASE -> shape != Shape.LOG_ONLY && query != Query.SLICE;
            case STOCK -> shape != Shape.LANCE && BASE.supports(shape, query);
            case AFTER_COMMIT -> false;
            case FIRST, REPEAT -> true;
            case SPARK -> shape != Shape.SLOW_STORAGE && shape != Shape.LANCE && shape != Shape.EIGHT_AT_ONCE && query != Query.SLICE;
            case FILE_GROUP_READER -> query == Query.SLICE;
        };
    }

    @Override
    public String toString()
    {
        return name().toLowerCase(ENGLISH);
    }
}
