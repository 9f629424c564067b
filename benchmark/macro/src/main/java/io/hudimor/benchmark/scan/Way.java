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
     * This connector with its merge cache off: what a query costs right after a commit.
     */
    FIRST,
    /**
     * This connector with its merge cache on.
     */
    REPEAT,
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
        return switch (this) {
            case BASE, STOCK -> shape != Shape.LOG_ONLY && query != Query.SLICE;
            case FIRST, REPEAT -> true;
            case SPARK -> shape != Shape.SLOW_STORAGE && query != Query.SLICE;
            case FILE_GROUP_READER -> query == Query.SLICE;
        };
    }

    @Override
    public String toString()
    {
        return name().toLowerCase(ENGLISH);
    }
}
