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
package io.hudimor.plugin.report;

import com.google.inject.Binder;
import com.google.inject.Module;
import com.google.inject.multibindings.Multibinder;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.Multibinder.newSetBinder;

public final class ReportModule
        implements Module
{
    @Override
    public void configure(Binder binder)
    {
        Multibinder<TableReport> reports = newSetBinder(binder, TableReport.class);
        reports.addBinding().to(TimelineReport.class).in(SINGLETON);
        reports.addBinding().to(PropertiesReport.class).in(SINGLETON);
        reports.addBinding().to(FilesReport.class).in(SINGLETON);
        reports.addBinding().to(PartitionsReport.class).in(SINGLETON);
        reports.addBinding().to(FindingsReport.class).in(SINGLETON);
    }
}
