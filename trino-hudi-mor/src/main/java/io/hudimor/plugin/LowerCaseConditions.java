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

import com.google.common.collect.ImmutableList;
import io.airlift.slice.Slice;
import io.hudimor.reader.scan.TableColumn;
import io.trino.plugin.base.expression.ConnectorExpressions;
import io.trino.spi.connector.Constraint;
import io.trino.spi.expression.Call;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Constant;
import io.trino.spi.expression.FunctionName;
import io.trino.spi.expression.Variable;
import io.trino.spi.type.VarcharType;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static io.trino.spi.expression.StandardFunctions.ARRAY_CONSTRUCTOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.EQUAL_OPERATOR_FUNCTION_NAME;
import static io.trino.spi.expression.StandardFunctions.IN_PREDICATE_FUNCTION_NAME;

/**
 * Finds {@code lower(column) = 'text'} and {@code lower(column) IN (...)} among the conjuncts of a filter.
 */
final class LowerCaseConditions
{
    private static final FunctionName LOWER = new FunctionName("lower");

    private LowerCaseConditions() {}

    static Map<TableColumn, Set<String>> of(Constraint constraint)
    {
        Map<TableColumn, Set<String>> conditions = new HashMap<>();
        for (ConnectorExpression conjunct : ConnectorExpressions.extractConjuncts(constraint.getExpression())) {
            if (conjunct instanceof Call test
                    && test.getArguments().size() == 2
                    && test.getArguments().getFirst() instanceof Call lower
                    && lower.getFunctionName().equals(LOWER)
                    && lower.getArguments().getFirst() instanceof Variable variable
                    && constraint.getAssignments().get(variable.getName()) instanceof HudiColumnHandle handle) {
                texts(test).ifPresent(texts -> conditions.put(handle.column(), texts));
            }
        }
        return conditions;
    }

    private static Optional<Set<String>> texts(Call test)
    {
        ConnectorExpression operand = test.getArguments().getLast();
        if (test.getFunctionName().equals(EQUAL_OPERATOR_FUNCTION_NAME)) {
            return texts(ImmutableList.of(operand));
        }
        if (test.getFunctionName().equals(IN_PREDICATE_FUNCTION_NAME) && operand instanceof Call list && list.getFunctionName().equals(ARRAY_CONSTRUCTOR_FUNCTION_NAME)) {
            return texts(list.getArguments());
        }
        return Optional.empty();
    }

    private static Optional<Set<String>> texts(List<ConnectorExpression> values)
    {
        Set<String> texts = new HashSet<>();
        for (ConnectorExpression value : values) {
            if (!(value instanceof Constant constant && constant.getType() instanceof VarcharType && constant.getValue() instanceof Slice text)) {
                return Optional.empty();
            }
            texts.add(text.toStringUtf8());
        }
        return Optional.of(texts);
    }
}
