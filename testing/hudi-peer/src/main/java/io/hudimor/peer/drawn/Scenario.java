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

import com.google.common.collect.ImmutableList;
import io.hudimor.peer.history.Dice;

import java.util.Collection;
import java.util.List;

import static io.hudimor.peer.drawn.Writer.FLINK_0_13;
import static io.hudimor.peer.drawn.Writer.FLINK_0_14;
import static io.hudimor.peer.drawn.Writer.SPARK_0_14;
import static io.hudimor.peer.drawn.Writer.SPARK_0_15;
import static io.hudimor.peer.drawn.Writer.SPARK_1_0;
import static io.hudimor.peer.drawn.Writer.SPARK_1_1;
import static io.hudimor.peer.drawn.Writer.SPARK_1_2;
import static java.util.stream.Collectors.joining;

/**
 * What one writer does to a drawn table, in the language of {@code testing/corpus/scenarios}.
 */
public record Scenario(Writer writer, String text)
{
    /**
     * The name of the copy that is kept once the history is written.
     */
    public static final String WRITTEN = "written";
    /**
     * The name of the copy that is kept once Hudi has compacted that.
     */
    public static final String COMPACTED = "compacted";
    /**
     * The tag of a table whose index leaves a row in its folder when the partition column changes.
     */
    public static final String ROWS_STAY = "rows-stay";
    /**
     * The tag of a table in which Flink stores retractions.
     */
    public static final String CHANGELOG = "changelog";

    // Flink writes a table several times as fast as Spark does, so it takes every other seed
    private static final List<Writer> WRITERS = ImmutableList.of(FLINK_0_13, SPARK_0_14, FLINK_0_14, SPARK_0_15, FLINK_0_13, SPARK_1_0, FLINK_0_14, SPARK_1_1, FLINK_0_14, SPARK_1_2);
    private static final List<String> ZONES = ImmutableList.of("UTC", "UTC", "America/Los_Angeles", "Asia/Kolkata");

    /**
     * The scenarios of a seed, in the order in which they run. There are two where a later release takes the table over.
     */
    public static List<Scenario> draw(long seed)
    {
        Dice dice = new Dice(seed);
        Writer writer = firstWriter(seed);
        String zone = dice.pick(ZONES);
        return writer.isFlink() ? ImmutableList.of(new FlinkHistory(writer, zone, dice).draw()) : new SparkHistory(writer, zone, dice).draw();
    }

    public static Writer firstWriter(long seed)
    {
        return WRITERS.get((int) (seed % WRITERS.size()));
    }

    public static String tableName(long seed)
    {
        return "seed_" + seed;
    }

    static Scenario of(Writer writer, String zone, Collection<String> tags, List<String> statements)
    {
        String header = "-- about: Drawn by bin/differential.\n-- writer: %s\n-- zone: %s\n-- tags: %s\n"
                .formatted(writer.release(), zone, String.join(", ", tags));
        return new Scenario(writer, statements.stream().collect(joining(";\n", header, ";\n")));
    }
}
