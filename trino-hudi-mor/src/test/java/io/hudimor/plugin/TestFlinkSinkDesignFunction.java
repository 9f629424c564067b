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

import com.google.common.io.Resources;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;

import static io.hudimor.plugin.SharedTrino.SQL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

final class TestFlinkSinkDesignFunction
{
    @Test
    void testValidContract()
            throws IOException
    {
        SqlClient.Result result = SQL.query("SELECT * FROM " + call(resource("merge-on-read.json")));
        assertThat(result.columnNames()).containsExactly("status", "findings", "sql");
        assertThat(result.onlyValue()).isEqualTo("CONFIG_VALIDATED,[]," + resource("merge-on-read.sql"));

        assertThat(SQL.query("SELECT sql FROM " + call(resource("odd-names.json"))).onlyValue()).isEqualTo(resource("odd-names.sql"));
    }

    @Test
    void testFindings()
            throws IOException
    {
        String contract = resource("copy-on-write.json").replace("30000", "10").replace("\"1.2.0\"", "\"1.1.0\"");
        assertThat(SQL.query("SELECT d.status, d.sql IS NULL, f.code, f.status, f.message FROM %s d CROSS JOIN UNNEST(d.findings) f".formatted(call(contract))).lines())
                .containsExactly(
                        "BLOCKED,true,FLINK_CHECKPOINT_INTERVAL_UNSUPPORTED,BLOCKED,runtime.checkpoint_interval_ms must be at least 1000",
                        "BLOCKED,true,FLINK_VERSION_UNVERIFIED,REVIEW_REQUIRED,hudi_version must be 1.2.0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"NULL", "'{'", "rpad('{', 1000001, ' ')"})
    void testUnreadableContractIsAFinding(String argument)
    {
        assertThat(SQL.query("SELECT status, findings[1].code, sql IS NULL FROM TABLE(system.flink_sink_design(contract => %s))".formatted(argument)).onlyValue())
                .isEqualTo("INCOMPLETE,FLINK_DESIGN_CONTRACT_INVALID,true");
    }

    private static String call(String contract)
    {
        return "TABLE(system.flink_sink_design(contract => '%s'))".formatted(contract.replace("'", "''"));
    }

    private static String resource(String name)
            throws IOException
    {
        return Resources.toString(Resources.getResource("flink/" + name), UTF_8);
    }
}
