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
package io.hudimor.flink;

import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.table.connector.sink.abilities.SupportsPartitioning;
import org.apache.flink.table.factories.DynamicTableSinkFactory;

import java.util.Map;
import java.util.Set;

/**
 * Stands in for Hudi's Flink connector. It takes any options, so it proves nothing about them.
 */
public final class StubHudiSinkFactory
        implements DynamicTableSinkFactory
{
    @Override
    public String factoryIdentifier()
    {
        return "hudi";
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions()
    {
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions()
    {
        return Set.of();
    }

    @Override
    public DynamicTableSink createDynamicTableSink(Context context)
    {
        return new UpsertSink();
    }

    private static final class UpsertSink
            implements DynamicTableSink, SupportsPartitioning
    {
        @Override
        public ChangelogMode getChangelogMode(ChangelogMode requestedMode)
        {
            return ChangelogMode.upsert();
        }

        @Override
        public SinkRuntimeProvider getSinkRuntimeProvider(Context context)
        {
            return SinkV2Provider.of(new DiscardingSink<>());
        }

        @Override
        public void applyStaticPartition(Map<String, String> partition) {}

        @Override
        public DynamicTableSink copy()
        {
            return new UpsertSink();
        }

        @Override
        public String asSummaryString()
        {
            return "hudi";
        }
    }
}
