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
import io.airlift.configuration.AbstractConfigurationAwareModule;
import io.trino.plugin.base.security.AllowAllSecurityModule;
import io.trino.plugin.base.security.ConnectorAccessControlModule;
import io.trino.plugin.base.security.FileBasedAccessControlModule;
import io.trino.plugin.base.security.ReadOnlyAccessControl;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSecurityContext;
import io.trino.spi.connector.SchemaRoutineName;

import static com.google.inject.util.Modules.EMPTY_MODULE;

final class SecurityModule
        extends AbstractConfigurationAwareModule
{
    @Override
    protected void setup(Binder binder)
    {
        install(new ConnectorAccessControlModule());
        install(switch (buildConfigObject(SecurityConfig.class).getSecurity()) {
            case SYSTEM -> EMPTY_MODULE;
            case ALLOW_ALL -> new AllowAllSecurityModule();
            case READ_ONLY -> readOnly -> readOnly.bind(ConnectorAccessControl.class).toInstance(new ReadOnlyWithFunctions());
            case FILE -> new FileBasedAccessControlModule();
        });
    }

    /**
     * Trino's read-only control denies every function, but all of this connector's only read.
     */
    private static final class ReadOnlyWithFunctions
            extends ReadOnlyAccessControl
    {
        @Override
        public boolean canExecuteFunction(ConnectorSecurityContext context, SchemaRoutineName function)
        {
            return true;
        }

        @Override
        public boolean canCreateViewWithExecuteFunction(ConnectorSecurityContext context, SchemaRoutineName function)
        {
            return true;
        }
    }
}
