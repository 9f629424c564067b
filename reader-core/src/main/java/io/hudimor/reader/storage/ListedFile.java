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
package io.hudimor.reader.storage;

import static java.lang.Math.max;

/**
 * @param path relative to the folder that was listed
 * @param modifiedMillis {@link #UNKNOWN_TIME} where the listing came from an index
 */
public record ListedFile(String path, long length, long modifiedMillis)
{
    public static final long UNKNOWN_TIME = 0;

    public String folder()
    {
        return path.substring(0, max(0, path.lastIndexOf('/')));
    }

    public String name()
    {
        return path.substring(path.lastIndexOf('/') + 1);
    }
}
