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

import io.hudimor.reader.scan.ScanTask;

/**
 * Trino runs a split that has an affinity key on one of a few preferred workers, even when others are idle.
 * So a split gets a key only if a worker can reuse something that another split left there.
 *
 * @param cachesMerges a merge outlives its query
 * @param cachesFiles Trino's file cache is on
 */
record SplitAffinity(boolean cachesMerges, boolean cachesFiles)
{
    boolean benefits(ScanTask task)
    {
        return cachesFiles || task.sharesMerge() || (cachesMerges && task.mergesLogs());
    }
}
