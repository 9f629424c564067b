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
import jakarta.validation.constraints.NotNull;

public final class SecurityConfig
{
    public enum Security
    {
        SYSTEM,
        ALLOW_ALL,
        READ_ONLY,
        FILE,
    }

    private Security security = Security.SYSTEM;

    @NotNull
    public Security getSecurity()
    {
        return security;
    }

    @Config("hudi.security")
    @ConfigDescription("The catalog's own access control, which applies on top of the server's")
    public SecurityConfig setSecurity(Security security)
    {
        this.security = security;
        return this;
    }
}
