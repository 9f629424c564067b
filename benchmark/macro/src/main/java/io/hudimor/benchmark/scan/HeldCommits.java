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

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/**
 * Takes a table's small commits back to pending, and completes them one by one. So they arrive between queries, with no writer to compete for the cores.
 */
final class HeldCommits
        implements Closeable
{
    private final Path timeline;
    private final Deque<Path> held = new ArrayDeque<>();

    HeldCommits(BenchTable table)
            throws IOException
    {
        timeline = table.timeline();
        Path folder = Files.createDirectories(table.location().resolveSibling("." + table.name() + ".held"));
        // A run that was killed has left its commits here.
        try (Stream<Path> left = Files.list(folder)) {
            left.forEach(held::add);
        }
        close();
        List<Path> commits = table.completedCommits();
        for (Path commit : commits.subList(commits.size() - BenchTable.STREAMED_COMMITS, commits.size())) {
            held.add(Files.move(commit, folder.resolve(commit.getFileName())));
        }
    }

    void completeNext()
            throws IOException
    {
        if (held.isEmpty()) {
            throw new IOException("The table has only %s small commits. Ask for fewer runs".formatted(BenchTable.STREAMED_COMMITS));
        }
        Path next = held.removeFirst();
        Files.move(next, timeline.resolve(next.getFileName()));
    }

    @Override
    public void close()
            throws IOException
    {
        while (!held.isEmpty()) {
            completeNext();
        }
    }
}
