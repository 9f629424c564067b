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
package io.hudimor.reader.merge;

import com.google.common.io.MoreFiles;
import io.airlift.log.Logger;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.regex.Pattern;

import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

/**
 * The folder of one spill. Its process locks a file in it, and the operating system releases the lock when the process ends.
 * Unlike a process id, the lock means the same in every container that shares the volume.
 */
final class SpillFolder
        implements AutoCloseable
{
    private static final Logger log = Logger.get(SpillFolder.class);
    // Earlier releases put a dash after the process id. They sweep by that id, so they must not recognize today's folders.
    private static final Pattern NAME = Pattern.compile("hudi-spill-\\d+[-@]\\d+-[0-9a-f-]{36}");
    private static final String OWN_PREFIX = "hudi-spill-%s@%s-".formatted(ProcessHandle.current().pid(), ManagementFactory.getRuntimeMXBean().getStartTime());
    private static final String LOCK_FILE = "owner.lock";
    private static final Duration MAX_IDLE_WITHOUT_LOCK = Duration.ofDays(1);

    private final Path path;
    private final FileChannel lock;

    SpillFolder(Path root)
            throws IOException
    {
        Files.createDirectories(root);
        // The folder holds the table's rows, so no other user may read it.
        path = Files.createDirectory(root.resolve(OWN_PREFIX + UUID.randomUUID()), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        Path unlocked = path.resolve(LOCK_FILE + ".new");
        try {
            lock = FileChannel.open(unlocked, CREATE_NEW, WRITE);
        }
        catch (IOException e) {
            remove(path);
            throw e;
        }
        try {
            // The file gets its name once it is locked, so that no sweep finds it unlocked.
            if (lock.tryLock() != null) {
                Files.move(unlocked, path.resolve(LOCK_FILE), ATOMIC_MOVE);
            }
        }
        catch (IOException e) {
            log.debug(e, "Cannot lock spill folder %s, so sweeps will go by its age", path);
        }
    }

    Path path()
    {
        return path;
    }

    @Override
    public void close()
    {
        try {
            lock.close();
        }
        catch (IOException e) {
            log.warn(e, "Cannot unlock spill folder %s", path);
        }
        remove(path);
    }

    static void removeIfAbandoned(Path folder)
    {
        String name = folder.getFileName().toString();
        // Closing any channel to a file releases the process's lock on it, so a process must not probe its own folders.
        if (NAME.matcher(name).matches() && !name.startsWith(OWN_PREFIX) && isAbandoned(folder)) {
            remove(folder);
        }
    }

    private static boolean isAbandoned(Path folder)
    {
        Path lockFile = folder.resolve(LOCK_FILE);
        try {
            if (Files.notExists(lockFile)) {
                // The folder is being created, is from an earlier release, or is on a file system without locks.
                return Files.getLastModifiedTime(folder).toInstant().isBefore(Instant.now().minus(MAX_IDLE_WITHOUT_LOCK));
            }
            try (FileChannel channel = FileChannel.open(lockFile, WRITE)) {
                return channel.tryLock() != null;
            }
        }
        catch (IOException | OverlappingFileLockException _) {
            // The folder is another user's, has just been removed, or is being swept by another catalog.
            return false;
        }
    }

    private static void remove(Path folder)
    {
        try {
            if (Files.exists(folder)) {
                MoreFiles.deleteRecursively(folder, ALLOW_INSECURE);
            }
        }
        catch (IOException e) {
            log.warn(e, "Cannot remove spill folder %s", folder);
        }
    }
}
