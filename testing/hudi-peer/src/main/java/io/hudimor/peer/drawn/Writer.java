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
package io.hudimor.peer.drawn;

import static java.util.Locale.ENGLISH;

/**
 * An engine with a release of Hudi. Each engine's releases are listed oldest first, which is the order in which they take a table over.
 */
public enum Writer
{
    FLINK_0_13("flink", "0.13.1"),
    FLINK_0_14("flink", "0.14.0"),
    SPARK_0_14("spark", "0.14.0"),
    SPARK_0_15("spark", "0.15.0"),
    SPARK_1_0("spark", "1.0.2"),
    SPARK_1_1("spark", "1.1.1"),
    SPARK_1_2("spark", "1.2.0");

    private final String engine;
    private final String release;

    Writer(String engine, String release)
    {
        this.engine = engine;
        this.release = release;
    }

    public String engine()
    {
        return engine;
    }

    public String release()
    {
        return release;
    }

    public boolean isFlink()
    {
        return engine.equals("flink");
    }

    boolean isAtLeast(Writer other)
    {
        return compareTo(other) >= 0;
    }

    @Override
    public String toString()
    {
        return name().toLowerCase(ENGLISH);
    }
}
