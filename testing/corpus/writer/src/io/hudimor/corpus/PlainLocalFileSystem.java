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
package io.hudimor.corpus;

import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

import java.io.IOException;

/**
 * The local file system without permissions. Lacking its native library, Hadoop starts a process to set or read those of each file.
 */
public final class PlainLocalFileSystem
        extends LocalFileSystem
{
    public PlainLocalFileSystem()
    {
        super(new RawLocalFileSystem()
        {
            @Override
            public FSDataInputStream open(Path path, int bufferSize)
                    throws IOException
            {
                // Hudi asks for 16 MB each time that it opens a log.
                return super.open(path, Math.min(bufferSize, 64 * 1024));
            }

            @Override
            public void setPermission(Path path, FsPermission permission) {}

            @Override
            public FileStatus getFileStatus(Path path)
                    throws IOException
            {
                FileStatus status = super.getFileStatus(path);
                return new FileStatus(status.getLen(), status.isDirectory(), 1, status.getBlockSize(), status.getModificationTime(), status.getPath());
            }
        });
    }
}
