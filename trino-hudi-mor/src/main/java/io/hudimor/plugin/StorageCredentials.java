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

import java.util.Map;

/**
 * Whether storage tells a catalog's users apart. If it does, none may be served rows that were read for another.
 */
enum StorageCredentials
{
    SHARED,
    PER_USER;

    // The properties are read by name, as a file system's configuration is bound only if it is enabled, and that of HDFS in another class loader.

    static StorageCredentials of(Map<String, String> catalogProperties)
    {
        boolean perUser = isOn(catalogProperties, "s3.security-mapping.enabled")
                || isOn(catalogProperties, "hive.hdfs.impersonation.enabled")
                || catalogProperties.getOrDefault("gcs.auth-type", "").strip().matches("(?i)access[_-]?token");
        return perUser ? PER_USER : SHARED;
    }

    private static boolean isOn(Map<String, String> catalogProperties, String name)
    {
        return Boolean.parseBoolean(catalogProperties.getOrDefault(name, "").strip());
    }
}
