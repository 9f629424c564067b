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
package io.hudimor.corpus.flink;

import io.hudimor.corpus.TableFolder;
import org.apache.flink.api.common.JobID;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.types.Row;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/**
 * A running job that writes the {@link Feed} to a table. It takes checkpoints, and so commits, only when told to.
 */
record StreamingJob(MiniCluster cluster, JobID id, TableFolder table)
{
    static final Duration PATIENCE = Duration.ofSeconds(90);

    private static final String OPEN_WRITE = "\\d+(\\.deltacommit)?\\.inflight";
    private static final String PLANNED_SERVICE = "\\d+\\.(compaction|replacecommit)\\.requested";

    void feed(List<Row> rows)
            throws Exception
    {
        Feed.ROWS.addAll(rows);
        await("the source", Feed.ROWS::isEmpty);
    }

    void commit(List<Row> rows)
            throws Exception
    {
        await("an open instant", () -> hasPending(OPEN_WRITE));
        String write = table.type().equals("MERGE_ON_READ") ? "\\d+\\.deltacommit" : "\\d+\\.commit";
        List<String> before = timeline(write);
        feed(rows);
        await("a checkpoint", this::checkpoint);
        await("the commit", () -> !before.containsAll(timeline(write)));
        await("the next instant", () -> hasPending(OPEN_WRITE));
    }

    void finishServices()
            throws Exception
    {
        await("table services", () -> {
            boolean pending = hasPending(PLANNED_SERVICE);
            if (pending) {
                checkpoint();
                Thread.sleep(300);
            }
            return !pending;
        });
    }

    void cancel()
            throws Exception
    {
        if (cluster.isRunning() && !hasEnded()) {
            cluster.cancelJob(id).get();
            cluster.requestJobResult(id).get();
        }
    }

    private boolean checkpoint()
            throws InterruptedException
    {
        try {
            cluster.triggerCheckpoint(id).get();
            return true;
        }
        catch (ExecutionException notAllTasksAreRunning) {
            return false;
        }
    }

    private void await(String what, Callable<Boolean> condition)
            throws Exception
    {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (!condition.call()) {
            if (hasEnded()) {
                cluster.requestJobResult(id).get().toJobExecutionResult(getClass().getClassLoader());
                throw new IllegalStateException("the job ended before " + what);
            }
            if (Instant.now().isAfter(deadline)) {
                throw new TimeoutException("waiting for " + what);
            }
            Thread.sleep(50);
        }
    }

    private boolean hasEnded()
            throws Exception
    {
        return cluster.getJobStatus(id).get().isTerminalState();
    }

    private boolean hasPending(String pattern)
            throws IOException
    {
        if (!Files.isDirectory(table.timeline())) {
            return false;
        }
        List<String> completed = table.commits().stream().map(TableFolder.Commit::requested).toList();
        return timeline(pattern).stream().anyMatch(file -> !completed.contains(file.substring(0, file.indexOf('.'))));
    }

    private List<String> timeline(String pattern)
    {
        return Stream.of(table.timeline().toFile().list()).filter(file -> file.matches(pattern)).toList();
    }
}
