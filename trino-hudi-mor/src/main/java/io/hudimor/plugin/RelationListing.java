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

import com.google.inject.Inject;
import io.airlift.concurrent.BoundedExecutor;
import io.airlift.log.Logger;
import io.trino.spi.TrinoException;
import io.trino.spi.classloader.ThreadContextClassLoader;
import io.trino.spi.connector.SchemaTableName;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.function.Function;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.concurrent.MoreFutures.getFutureValue;
import static io.trino.spi.StandardErrorCode.UNSUPPORTED_TABLE_TYPE;
import static java.util.concurrent.CompletableFuture.supplyAsync;

/**
 * Describes many tables side by side, as each costs several requests.
 */
final class RelationListing
{
    private static final Logger log = Logger.get(RelationListing.class);
    private static final int TABLES_AT_ONCE = 16;

    private final Executor executor;

    @Inject
    RelationListing(ExecutorService executor)
    {
        this.executor = executor;
    }

    /**
     * Leaves out a table that cannot be read, so that it does not fail a listing of all.
     */
    <T> List<T> describeEach(Collection<SchemaTableName> names, Function<SchemaTableName, Optional<T>> describe)
    {
        Executor bounded = new BoundedExecutor(executor, TABLES_AT_ONCE);
        List<CompletableFuture<Optional<T>>> relations = names.stream().map(name -> supplyAsync(() -> attempt(name, describe), bounded)).collect(toImmutableList());
        try {
            return relations.stream().flatMap(relation -> getFutureValue(relation).stream()).collect(toImmutableList());
        }
        finally {
            relations.forEach(relation -> relation.cancel(false));
        }
    }

    private <T> Optional<T> attempt(SchemaTableName name, Function<SchemaTableName, Optional<T>> describe)
    {
        try (ThreadContextClassLoader _ = new ThreadContextClassLoader(getClass().getClassLoader())) {
            return describe.apply(name);
        }
        catch (TrinoException e) {
            if (!e.getErrorCode().equals(UNSUPPORTED_TABLE_TYPE.toErrorCode())) {
                log.warn("Leaving table %s out of a listing: %s", name, e.getMessage());
            }
            return Optional.empty();
        }
    }
}
