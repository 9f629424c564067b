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

import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import io.hudimor.reader.scan.RowCondition;
import io.hudimor.reader.scan.TableColumn;
import io.trino.cache.SafeCaches;
import io.trino.plugin.base.expression.ConnectorExpressions;
import io.trino.spi.connector.ConnectorExpressionEvaluator;
import io.trino.spi.connector.ConnectorExpressionEvaluator.EvaluationResult;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.Constraint;
import io.trino.spi.expression.Call;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Lambda;
import io.trino.spi.expression.Variable;
import io.trino.spi.predicate.NullableValue;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.cache.CacheUtils.uncheckedCacheGet;
import static java.util.Objects.requireNonNull;

/**
 * A conjunct of a query's filter, which the engine evaluates for planning. Thread-safe.
 */
final class EvaluatedCondition
        implements RowCondition
{
    // Many partitions share the value of one column.
    private static final int REMEMBERED_OUTCOMES = 10_000;
    // The engine gives no result for an error, but also none for these: random values, and whatever it did not translate.
    private static final Set<String> UNFOLDED_FUNCTIONS = ImmutableSet.of("rand", "random", "shuffle", "uuid", "$engine_expression");

    private final Map<String, TableColumn> variables;
    private final boolean isAlwaysFolded;
    private final Supplier<ConnectorExpressionEvaluator.Prepared> prepared;
    private final Cache<Map<TableColumn, NullableValue>, Outcome> outcomes = SafeCaches.buildNonEvictableCache(CacheBuilder.newBuilder().maximumSize(REMEMBERED_OUTCOMES));

    private EvaluatedCondition(ConnectorExpressionEvaluator evaluator, ConnectorSession session, ConnectorExpression expression, Constraint constraint)
    {
        this.variables = variables(expression, constraint);
        this.isAlwaysFolded = isAlwaysFolded(expression);
        this.prepared = Suppliers.memoize(() -> evaluator.prepare(session, expression));
    }

    static List<RowCondition> of(ConnectorExpressionEvaluator evaluator, ConnectorSession session, Constraint constraint)
    {
        return ConnectorExpressions.extractConjuncts(constraint.getExpression()).stream()
                .map(conjunct -> new EvaluatedCondition(evaluator, session, conjunct, constraint))
                .collect(toImmutableList());
    }

    /**
     * Returns the columns of each conjunct that has any.
     */
    static Stream<Set<TableColumn>> columnsOfConjuncts(Constraint constraint)
    {
        return ConnectorExpressions.extractConjuncts(constraint.getExpression()).stream()
                .<Set<TableColumn>>map(conjunct -> ImmutableSet.copyOf(variables(conjunct, constraint).values()))
                .filter(columns -> !columns.isEmpty());
    }

    @Override
    public Set<TableColumn> columns()
    {
        return ImmutableSet.copyOf(variables.values());
    }

    @Override
    public Outcome test(Map<TableColumn, NullableValue> values)
    {
        return uncheckedCacheGet(outcomes, values, () -> evaluate(values));
    }

    private Outcome evaluate(Map<TableColumn, NullableValue> values)
    {
        Map<String, NullableValue> bindings = ImmutableMap.copyOf(Maps.transformValues(Maps.filterValues(variables, values::containsKey), column -> requireNonNull(values.get(column))));
        try {
            return switch (prepared.get().tryEvaluate(bindings)) {
                case EvaluationResult.Value result -> Boolean.TRUE.equals(result.value()) ? Outcome.MAY_PASS : Outcome.FAILS;
                case EvaluationResult.NoResult _ -> isAlwaysFolded && bindings.size() == variables.size() ? Outcome.RAISES_ERROR : Outcome.MAY_PASS;
            };
        }
        catch (RuntimeException _) {
            // No row need have these values, so the failure must not be the query's.
            return Outcome.MAY_PASS;
        }
    }

    private static Map<String, TableColumn> variables(ConnectorExpression expression, Constraint constraint)
    {
        Set<String> names = ConnectorExpressions.extractVariables(expression).stream().map(Variable::getName).collect(toImmutableSet());
        return ImmutableMap.copyOf(Maps.transformValues(Maps.filterKeys(constraint.getAssignments(), names::contains), HudiColumnHandle::columnOf));
    }

    private static boolean isAlwaysFolded(ConnectorExpression expression)
    {
        if (expression instanceof Call call && (call.getFunctionName().getCatalogSchema().isPresent() || UNFOLDED_FUNCTIONS.contains(call.getFunctionName().getName()))) {
            return false;
        }
        return !(expression instanceof Lambda) && expression.getChildren().stream().allMatch(EvaluatedCondition::isAlwaysFolded);
    }
}
