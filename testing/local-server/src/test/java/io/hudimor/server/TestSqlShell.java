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
package io.hudimor.server;

import org.junit.jupiter.api.Test;

import static io.hudimor.server.SqlShell.failureLines;
import static org.assertj.core.api.Assertions.assertThat;

final class TestSqlShell
{
    @Test
    void testFailureStartsAtFirstError()
    {
        String log = String.join(
                "\n",
                "time\t\033[33mWARN\033[0m\tmain\tslow",
                "time\t\033[31mERROR\033[0m\tmain\tbad property",
                "\tat io.trino.server.Server.start(Server.java:1)",
                "Caused by: a typo",
                "time\t\033[32mINFO\033[0m\tmain\tstopping");
        assertThat(failureLines(log)).containsExactly("time\tERROR\tmain\tbad property", "Caused by: a typo");
    }

    @Test
    void testFailureBeforeLogging()
    {
        assertThat(failureLines("WARNING: Using incubator modules\nCannot listen on port 1\n")).containsExactly("Cannot listen on port 1");
    }
}
