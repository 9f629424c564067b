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
import io.hudimor.plugin.metastorecolumns.MetastoreColumns;
import io.hudimor.reader.scan.TableColumn;
import io.trino.plugin.base.projection.ApplyProjectionUtil.ProjectedColumnRepresentation;
import io.trino.spi.connector.Assignment;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ProjectionApplicationResult;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Variable;
import io.trino.spi.type.RowType;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.hudimor.plugin.HudiColumnHandle.columnOf;
import static io.trino.plugin.base.projection.ApplyProjectionUtil.createProjectedColumnRepresentation;
import static io.trino.plugin.base.projection.ApplyProjectionUtil.extractSupportedProjectedColumns;
import static io.trino.plugin.base.projection.ApplyProjectionUtil.replaceWithNewVariables;
import static java.util.Objects.requireNonNull;

/**
 * Turns references to the fields of rows into columns of their own, so that the other fields are not read.
 */
final class NestedFieldPushdown
{
    private NestedFieldPushdown() {}

    static Optional<ProjectionApplicationResult<ConnectorTableHandle>> apply(ConnectorTableHandle table, List<ConnectorExpression> projections, Map<String, ColumnHandle> columns)
    {
        Set<ConnectorExpression> references = projections.stream()
                .flatMap(projection -> extractSupportedProjectedColumns(projection).stream())
                .collect(toImmutableSet());
        // A column in a metastore's type is converted whole.
        if (references.stream().allMatch(Variable.class::isInstance) || columns.values().stream().map(HudiColumnHandle::columnOf).anyMatch(column -> MetastoreColumns.isOne(column) && column.type() instanceof RowType)) {
            return Optional.empty();
        }
        Map<TableColumn, Assignment> assignments = new LinkedHashMap<>();
        Map<ConnectorExpression, Variable> variables = new HashMap<>();
        for (ConnectorExpression reference : references) {
            ProjectedColumnRepresentation chain = createProjectedColumnRepresentation(reference);
            TableColumn column = descend(columnOf(requireNonNull(columns.get(chain.getVariable().getName()))), chain.getDereferenceIndices());
            // Variables are numbered, as a column's name can look like a path.
            String name = "%s_%s".formatted(String.join("_", column.path()), assignments.size());
            Assignment assignment = assignments.computeIfAbsent(column, _ -> new Assignment(name, new HudiColumnHandle(column), column.type()));
            variables.put(reference, new Variable(assignment.getVariable(), column.type()));
        }
        return Optional.of(new ProjectionApplicationResult<>(
                table,
                projections.stream().map(projection -> replaceWithNewVariables(projection, variables)).collect(toImmutableList()),
                ImmutableList.copyOf(assignments.values()),
                false));
    }

    private static TableColumn descend(TableColumn column, List<Integer> indexes)
    {
        TableColumn field = column;
        for (int index : indexes) {
            field = field.field(index);
        }
        return field;
    }
}
