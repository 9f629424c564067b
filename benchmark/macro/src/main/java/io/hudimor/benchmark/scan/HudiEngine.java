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

import com.google.common.base.CharMatcher;
import io.hudimor.process.ChildProcess;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * One of Hudi's own readers, in a process that prints {@code READY pid}, then {@code ANSWER text} for each line of input.
 * Memory and bytes read are what Linux reports for that process.
 */
final class HudiEngine
        implements Engine
{
    private final ChildProcess child;
    private final ProcessHandle process;
    private final Path procFolder;

    HudiEngine(Way way)
            throws IOException
    {
        System.out.println("Starting " + way);
        child = way == Way.SPARK ? HudiPrograms.corpusWriter("spark", "1.2.0", "spark.SparkQueries") : HudiPrograms.java(SliceQueries.class);
        process = ProcessHandle.of(Long.parseLong(child.receive("READY "))).orElseThrow();
        procFolder = Path.of("/proc", String.valueOf(process.pid()));
    }

    @Override
    public ProcessHandle process()
    {
        return process;
    }

    @Override
    public Outcome run(Shape shape, BenchTable table, Query query, Way way)
            throws IOException
    {
        long readBefore = figure("io", "rchar:");
        child.send((way == Way.SPARK ? query.sql(table, "t") : BenchTable.partition(0)) + "\t" + table.location());
        String answer = child.receive("ANSWER ");
        return new Outcome(answer, figure("status", "VmHWM:") * 1024, figure("io", "rchar:") - readBefore);
    }

    private long figure(String file, String label)
            throws IOException
    {
        return Files.readAllLines(procFolder.resolve(file)).stream()
                .filter(line -> line.startsWith(label))
                .mapToLong(line -> Long.parseLong(CharMatcher.inRange('0', '9').retainFrom(line)))
                .findFirst()
                .orElseThrow(() -> new IOException("No %s in %s".formatted(label, procFolder.resolve(file))));
    }

    @Override
    public void close()
    {
        child.close();
    }
}
