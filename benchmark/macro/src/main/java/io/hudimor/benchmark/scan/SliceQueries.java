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
package io.hudimor.benchmark.scan;

import io.hudimor.peer.table.PeerReader;
import io.hudimor.peer.table.PeerTable;
import org.apache.avro.generic.GenericRecord;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Path;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * The far end of {@link HudiEngine} for Hudi's file group reader. Each line names a partition and a table, and gets the wide query's answer.
 */
public final class SliceQueries
{
    private SliceQueries() {}

    public static void main(String[] arguments)
            throws Exception
    {
        System.out.println("READY " + ProcessHandle.current().pid());
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String[] request = line.split("\t", 2);
            Totals totals = Query.wideTotals();
            PeerReader.readPartition(PeerTable.open(Path.of(request[1])), request[0], record -> totals.add(ItemRecords.toItem((GenericRecord) record)));
            System.out.println("ANSWER " + totals);
        }
    }
}
