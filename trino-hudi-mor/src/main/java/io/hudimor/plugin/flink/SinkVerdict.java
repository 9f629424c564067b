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
package io.hudimor.plugin.flink;

import com.google.common.collect.ImmutableList;
import io.hudimor.reader.finding.Finding;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;

import java.util.List;
import java.util.Optional;

import static java.util.Objects.requireNonNull;

/**
 * The one row of {@code flink_sink_design}. It is all that travels to the worker, so the contract and its secrets do not.
 */
public record SinkVerdict(String status, List<Finding> findings, Optional<String> sql)
        implements ConnectorTableFunctionHandle
{
    public SinkVerdict
    {
        requireNonNull(status, "status is null");
        findings = ImmutableList.copyOf(findings);
        requireNonNull(sql, "sql is null");
    }
}
