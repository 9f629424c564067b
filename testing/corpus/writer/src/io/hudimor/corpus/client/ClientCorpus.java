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
package io.hudimor.corpus.client;

import io.hudimor.corpus.Scenario;
import io.hudimor.corpus.Steps;
import io.hudimor.corpus.TableFolder;

import java.io.IOException;
import java.nio.file.Path;

/**
 * Writes tables with Hudi's Java client: {@code WAREHOUSE SCENARIO.sql...}
 */
public final class ClientCorpus
{
    private ClientCorpus() {}

    public static void main(String[] args)
            throws IOException
    {
        Steps steps = new Steps();
        for (int index = 1; index < args.length; index++) {
            Scenario scenario = Scenario.parse(Path.of(args[index]));
            TableFolder table = new TableFolder(Path.of(args[0], scenario.name()));
            steps.attempt("write", scenario.name(), () -> scenario.run(table, new ClientInterpreter(scenario.name(), table)));
        }
        steps.exit();
    }
}
