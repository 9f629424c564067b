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
package io.hudimor.plugin;

import com.google.common.collect.ImmutableSet;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoInput;
import io.trino.filesystem.TrinoInputFile;
import io.trino.filesystem.local.LocalFileSystem;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * The local disk, telling a listener of each call that would be a request to an object store. The listener can delay or fail it.
 */
final class WatchedFileSystem
{
    private static final Set<String> REQUESTS = ImmutableSet.of("listFiles", "listDirectories", "directoryExists", "exists", "newStream", "readFully", "readTail");

    private final TrinoFileSystem fileSystem = watch(TrinoFileSystem.class, new LocalFileSystem(Path.of("/")), "");
    private final UnaryOperator<String> moves;
    private volatile Listener listener = _ -> {};

    record Call(String method, String path) {}

    interface Listener
    {
        void before(Call call)
                throws IOException;
    }

    /**
     * @param moves gives the path that a file is really at
     */
    WatchedFileSystem(UnaryOperator<String> moves)
    {
        this.moves = moves;
    }

    TrinoFileSystem fileSystem()
    {
        return fileSystem;
    }

    void during(Listener newListener, Runnable action)
    {
        listener = newListener;
        try {
            action.run();
        }
        finally {
            listener = _ -> {};
        }
    }

    List<Call> callsOf(Runnable action)
    {
        List<Call> calls = new CopyOnWriteArrayList<>();
        during(calls::add, action);
        return calls;
    }

    private <T> T watch(Class<T> type, Object delegate, String path)
    {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (_, method, arguments) ->
                invoke(delegate, method, arguments, arguments != null && arguments[0] instanceof Location location ? "/" + location.path() : path)));
    }

    private Object invoke(Object delegate, Method method, Object[] arguments, String path)
            throws Throwable
    {
        assertThat(method.getName()).as("the connector never writes").doesNotContain("Output", "delete", "rename", "create");
        if (REQUESTS.contains(method.getName())) {
            listener.before(new Call(method.getName(), path));
        }
        if (method.getName().equals("newInputFile")) {
            arguments[0] = Location.of("local://" + moves.apply(path));
        }
        try {
            return switch (method.invoke(delegate, arguments)) {
                case TrinoInputFile file -> watch(TrinoInputFile.class, file, path);
                case TrinoInput input -> watch(TrinoInput.class, input, path);
                case null -> null;
                case Object other -> other;
            };
        }
        catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
