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
package io.hudimor.peer.table;

import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

import java.io.IOException;

import static java.lang.Math.min;

/**
 * Hadoop's local file system without its checksum files, and without the {@code chmod} process that it starts for every new file.
 */
public final class PlainLocalFileSystem
        extends RawLocalFileSystem
{
    // Hudi asks for 16 MB each time that it opens a log
    private static final int MAX_BUFFER_SIZE = 64 * 1024;

    @Override
    public FSDataInputStream open(Path path, int bufferSize)
            throws IOException
    {
        return super.open(path, min(bufferSize, MAX_BUFFER_SIZE));
    }

    @Override
    public String getScheme()
    {
        return "file";
    }

    @Override
    public void setPermission(Path path, FsPermission permission) {}
}
