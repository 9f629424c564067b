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

import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.security.AccessDeniedException;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

/**
 * Checks access for functions and system tables, which the engine does not know to be reads of a table. The engine supplies the security context, which must be passed as null.
 */
final class TableAccess
{
    private TableAccess() {}

    static void checkCanSelect(ConnectorAccessControl accessControl, SchemaTableName table, Set<String> columns)
    {
        accessControl.checkCanSelectFromColumns(null, table, Optional.empty(), columns);
    }

    /**
     * Denies a user who has a row filter or a column mask, as the engine applies neither to what a function returns.
     */
    static void checkCanSeeAllRows(ConnectorAccessControl accessControl, SchemaTableName table, List<ColumnMetadata> columns, String function)
    {
        checkCanSelect(accessControl, table, columns.stream().map(ColumnMetadata::getName).collect(toImmutableSet()));
        if (applies(() -> accessControl.getRowFilters(null, table).isEmpty())) {
            throw denied(table, "a row filter", function);
        }
        if (applies(() -> accessControl.getColumnMasks(null, table, columns.stream().map(ColumnMetadata::getColumnSchema).collect(toImmutableList())).isEmpty())) {
            throw denied(table, "a column mask", function);
        }
    }

    private static boolean applies(BooleanSupplier hasNone)
    {
        try {
            return !hasNone.getAsBoolean();
        }
        catch (TrinoException e) {
            // The engine throws this error when the table has a filter or a mask.
            if (e.getErrorCode().equals(NOT_SUPPORTED.toErrorCode())) {
                return true;
            }
            throw e;
        }
    }

    private static AccessDeniedException denied(SchemaTableName table, String rule, String function)
    {
        return new AccessDeniedException("Table %s has %s for this user, which %s cannot apply. Query the table itself".formatted(table, rule, function));
    }
}
