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

import com.google.inject.Binder;
import com.google.inject.Module;
import com.google.inject.Provides;
import com.google.inject.Singleton;
import io.hudimor.reader.hfile.HFileBlockCache;
import io.hudimor.reader.index.IndexServices;
import io.hudimor.reader.index.SnapshotCache;
import io.hudimor.reader.read.SliceReaders;
import io.hudimor.reader.timeline.ImmutableFileCache;

import java.util.concurrent.ExecutorService;

import static com.google.inject.Scopes.SINGLETON;
import static io.airlift.configuration.ConfigBinder.configBinder;
import static org.weakref.jmx.guice.ExportBinder.newExporter;

final class IndexModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        configBinder(binder).bindConfig(IndexConfig.class);
        binder.bind(ScanPlanning.class).in(SINGLETON);
        binder.bind(HudiCaches.class).in(SINGLETON);
        newExporter(binder).export(HudiCaches.class).withGeneratedName();
    }

    @Provides
    @Singleton
    static IndexServices indexServices(IndexConfig config, SliceReaders readers, ImmutableFileCache files, HFileBlockCache blocks, ExecutorService executor)
    {
        return new IndexServices(readers, files, blocks, new SnapshotCache(config.getIndexCacheSize()), executor);
    }

    @Provides
    @Singleton
    static HFileBlockCache hfileBlocks(IndexConfig config)
    {
        return new HFileBlockCache(config.getHfileBlockCacheSize());
    }
}
