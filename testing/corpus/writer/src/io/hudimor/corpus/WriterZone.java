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

import java.lang.reflect.Field;
import java.time.ZoneId;
import java.util.TimeZone;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Moves this JVM to a scenario's time zone, so that one JVM can write for several.
 */
final class WriterZone
{
    private WriterZone() {}

    @SuppressWarnings("unchecked")
    static void enter(String zone)
    {
        if (TimeZone.getDefault().getID().equals(zone)) {
            return;
        }
        TimeZone.setDefault(TimeZone.getTimeZone(ZoneId.of(zone)));
        // Hudi waits for the local time to pass the last instant that it made, which after a move to the west would take hours.
        try {
            for (Field field : Class.forName("org.apache.hudi.common.table.timeline.HoodieInstantTimeGenerator").getDeclaredFields()) {
                if (field.getType() == AtomicReference.class) {
                    field.setAccessible(true);
                    ((AtomicReference<String>) field.get(null)).set("0");
                }
            }
        }
        catch (ReflectiveOperationException failure) {
            throw new IllegalStateException(failure);
        }
    }
}
