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

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;

/**
 * The properties that say what a table's name and time stand for.
 */
public class NamingConfig
{
    private boolean useMetastoreColumns;
    private boolean timeTravelByCompletion;
    private boolean readTableFunctionEnabled;

    public boolean isUseMetastoreColumns()
    {
        return useMetastoreColumns;
    }

    @Config("hudi.use-metastore-columns")
    @ConfigDescription("Take columns, types and partition values from the metastore, as Trino's stock connector does")
    public NamingConfig setUseMetastoreColumns(boolean useMetastoreColumns)
    {
        this.useMetastoreColumns = useMetastoreColumns;
        return this;
    }

    public boolean isTimeTravelByCompletion()
    {
        return timeTravelByCompletion;
    }

    @Config("hudi.time-travel-by-completion")
    @ConfigDescription("FOR TIMESTAMP AS OF takes the commits that had completed by then, and not all that had begun")
    public NamingConfig setTimeTravelByCompletion(boolean timeTravelByCompletion)
    {
        this.timeTravelByCompletion = timeTravelByCompletion;
        return this;
    }

    public boolean isReadTableFunctionEnabled()
    {
        return readTableFunctionEnabled;
    }

    @Config(ReadTableFunction.ENABLED)
    @ConfigDescription("Allow the function read_table, which reads any table that the catalog's credentials reach")
    public NamingConfig setReadTableFunctionEnabled(boolean readTableFunctionEnabled)
    {
        this.readTableFunctionEnabled = readTableFunctionEnabled;
        return this;
    }
}
