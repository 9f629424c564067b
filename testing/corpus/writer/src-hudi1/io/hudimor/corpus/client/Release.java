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
package io.hudimor.corpus.client;

import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.client.common.HoodieJavaEngineContext;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;

import java.io.IOException;
import java.util.Properties;

/**
 * The calls that differ between Hudi 0.x and 1.x.
 */
final class Release
{
    private Release() {}

    static HoodieJavaEngineContext engineContext()
    {
        return new HoodieJavaEngineContext(new HadoopStorageConfiguration(new Configuration()));
    }

    static void createTable(Properties properties, String path)
            throws IOException
    {
        HoodieTableMetaClient.newTableBuilder()
                .fromProperties(properties)
                .setOrderingFields(properties.getProperty("hoodie.table.precombine.field"))
                .initTable(new HadoopStorageConfiguration(new Configuration()), path);
    }
}
