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

import java.util.stream.Stream;

/**
 * Runs steps and prints one line for each, which the build script reads.
 */
public final class Steps
{
    private static final int MAX_MESSAGE_LENGTH = 700;

    private boolean failed;

    public interface Step
    {
        void run()
                throws Exception;
    }

    public boolean attempt(String kind, String table, Step step)
    {
        long start = System.nanoTime();
        try {
            step.run();
            System.out.printf("ok     %s %s (%d s)%n", kind, table, (System.nanoTime() - start) / 1_000_000_000);
            return true;
        }
        catch (Throwable failure) {
            failed = true;
            System.out.printf("FAILED %s %s: %s%n", kind, table, describe(failure));
            return false;
        }
    }

    /**
     * Hudi and Spark leave threads behind that would keep the JVM alive.
     */
    public void exit()
    {
        System.exit(failed ? 1 : 0);
    }

    public static String describe(Throwable failure)
    {
        Throwable cause = failure;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        String text = (failure instanceof IllegalStateException && cause != failure ? failure.getMessage().substring(0, Math.min(failure.getMessage().length(), 80)) + ": " : "")
                + cause + " " + Stream.of(cause.getStackTrace()).filter(frame -> frame.getModuleName() == null).limit(3).toList();
        return text.substring(0, Math.min(text.length(), MAX_MESSAGE_LENGTH)).replace('\n', ' ');
    }
}
