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
package io.hudimor.peer.trino;

/**
 * Ends a process and its descendants when it is closed, or else when this process ends.
 */
public final class ProcessOwner
        implements AutoCloseable
{
    private final Process process;
    private final Thread shutdownHook = new Thread(this::stop);

    public ProcessOwner(Process process)
    {
        this.process = process;
        Runtime.getRuntime().addShutdownHook(shutdownHook);
    }

    @Override
    public void close()
    {
        Runtime.getRuntime().removeShutdownHook(shutdownHook);
        stop();
    }

    private void stop()
    {
        process.descendants().forEach(ProcessHandle::destroy);
        process.destroy();
        process.onExit().join();
    }
}
