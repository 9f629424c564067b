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
package io.hudimor.reader.read;

import java.util.Optional;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * Who may reuse the work of a read: the merge of its slice, and the live log rows that it decoded.
 * A merge that a filter on the key narrowed is never reused, whatever the policy.
 *
 * @param queryId present exactly if the scope is {@link Scope#QUERY}
 */
public record CachePolicy(Scope scope, Optional<String> queryId)
{
    public static final CachePolicy SHARED = new CachePolicy(Scope.ALL_QUERIES, Optional.empty());
    public static final CachePolicy NONE = new CachePolicy(Scope.NONE, Optional.empty());

    public enum Scope
    {
        /**
         * Every query on the worker reuses merges and log rows.
         */
        ALL_QUERIES,
        /**
         * The splits of one query share the merge of a slice that was divided among them.
         */
        QUERY,
        /**
         * The read neither uses the cache nor adds to it.
         */
        NONE,
    }

    public CachePolicy
    {
        checkArgument(queryId.isPresent() == (scope == Scope.QUERY), "a query id must come with the scope QUERY, and with no other");
    }

    public static CachePolicy withinQuery(String queryId)
    {
        return new CachePolicy(Scope.QUERY, Optional.of(queryId));
    }

    boolean reusesMergeOf(SlicePart part)
    {
        return switch (scope) {
            case ALL_QUERIES -> true;
            case QUERY -> !part.isWhole();
            case NONE -> false;
        };
    }

    boolean reusesLogPages()
    {
        return scope == Scope.ALL_QUERIES;
    }
}
