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
package io.hudimor.plugin.flink;

import com.google.common.base.Strings;
import io.hudimor.reader.finding.Finding;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.List;

import static io.hudimor.plugin.flink.SinkDesignValidator.validate;
import static io.hudimor.plugin.flink.TestingContract.APPEND_ONLY;
import static io.hudimor.plugin.flink.TestingContract.COPY_ON_WRITE;
import static io.hudimor.plugin.flink.TestingContract.MERGE_ON_READ;
import static io.hudimor.plugin.flink.TestingContract.resource;
import static org.assertj.core.api.Assertions.assertThat;

final class TestSinkDesignValidator
{
    private static final List<TestingContract> CONTRACTS = List.of(APPEND_ONLY, COPY_ON_WRITE, MERGE_ON_READ);
    private static final String SECRET = "hunter2";

    // The module flink-planner-check gives the same SQL files to Flink
    @ParameterizedTest
    @ValueSource(strings = {"append-only", "copy-on-write", "merge-on-read", "odd-names"})
    void testGoldenSql(String name)
    {
        SinkVerdict verdict = validate(resource(name + ".json"));
        assertThat(verdict.status()).as("%s", verdict).isEqualTo("CONFIG_VALIDATED");
        assertThat(verdict.sql()).contains(resource(name + ".sql"));
    }

    @Test
    void testOtherValidValuesGiveTheSameSql()
    {
        assertThat(List.of(
                MERGE_ON_READ.withText("/flink_version", "1.20"),
                MERGE_ON_READ.withText("/flink_version", "1.20.x"),
                MERGE_ON_READ.withText("/flink_version", "1.20.13"),
                MERGE_ON_READ.withText("/safety/replay_behavior", "cannot_occur"),
                MERGE_ON_READ.withText("/safety/replay_behavior", "duplicates_acceptable"),
                MERGE_ON_READ.withText("/table/columns/2/type", " decimal( 12, 2 ) "),
                MERGE_ON_READ.with("/source/emits_deletes", "false").withText("/source/delete_payload", "NOT_APPLICABLE"),
                MERGE_ON_READ.with("/read", "{'query_modes': ['snapshot'], 'read_optimized_freshness': 'NOT_APPLICABLE'}"),
                MERGE_ON_READ.with("/runtime/target_commit_freshness_ms", "60000")))
                .allSatisfy(contract -> assertThat(contract.validate()).isEqualTo(MERGE_ON_READ.validate()));
    }

    @Test
    void testSavedOnWindows()
    {
        assertThat(validate("\uFEFF" + resource("merge-on-read.json").replace("\n", "\r\n"))).isEqualTo(MERGE_ON_READ.validate());
    }

    @ParameterizedTest
    @FieldSource("CONTRACTS")
    void testEveryFieldIsRequired(TestingContract contract)
    {
        assertThat(contract.pointers())
                .filteredOn(pointer -> !pointer.matches(".*/\\d+"))
                .hasSizeGreaterThan(50)
                .allSatisfy(pointer -> assertThat(contract.without(pointer).validate().sql()).isEmpty());
    }

    @ParameterizedTest
    @FieldSource("CONTRACTS")
    void testNoWrongValueIsAcceptedOrEchoed(TestingContract contract)
    {
        for (String pointer : contract.pointers()) {
            for (String wrong : List.of("null", "-1", "1.5", "''", "'<$>'", "['s3://u:$@b']", "[[]]", "[null]", "{'key': '$'}", "{'s3://u:$@b': 1}")) {
                SinkVerdict verdict = contract.with(pointer, wrong.replace("$", SECRET)).validate();
                assertThat(verdict.sql()).as("%s = %s", pointer, wrong).isEmpty();
                assertThat(verdict.toString()).doesNotContain(SECRET);
            }
        }
    }

    @ParameterizedTest
    @FieldSource("CONTRACTS")
    void testUnknownFieldIsFoundAtAnyDepth(TestingContract contract)
    {
        assertThat(contract.pointers())
                .filteredOn(pointer -> contract.root().at(pointer).isObject())
                .isNotEmpty()
                .allSatisfy(pointer -> assertThat(contract.withText(pointer + "/surprise", "x").validate().findings().getFirst().message()).contains(".surprise is not "));
    }

    @ParameterizedTest
    @ValueSource(strings = {
            "DECIMAL", "DECIMAL(10)", "DECIMAL(0,0)", "DECIMAL(39,0)", "DECIMAL(5,6)", "VARCHAR", "VARCHAR(0)", "VARCHAR(1 0)", "CHAR(2147483648)",
            "TIMESTAMP", "TIME(-1)", "TIME(1,1)", "INT(4)", "INT NOT NULL", "ınt", "INT) WITH (",
    })
    void testUnverifiedType(String type)
    {
        assertThat(COPY_ON_WRITE.withText("/table/columns/2/type", type).validate().findings())
                .extracting(Finding::code)
                .containsExactly("FLINK_SCHEMA_TYPE_UNVERIFIED");
    }

    @ParameterizedTest
    @ValueSource(strings = {
            "/data/my orders", "file:///data/100%", "file:/data/a@b", "hdfs://namenode:8020/orders", "hdfs://[::1]:8020/orders", "s3://my_lake/secret/todos",
            "abfss://lake@account.dfs.core.windows.net/orders", "s3://lake/orders?region=secret&design=1",
    })
    void testSafePath(String path)
    {
        assertThat(COPY_ON_WRITE.withText("/table/path", path).validate().sql().orElseThrow()).contains("'path' = '%s',".formatted(path));
    }

    @ParameterizedTest
    @ValueSource(strings = {
            "s3://key:$@lake/orders", "s3://$@lake/orders", "//key:$@lake/orders", " s3://key:$@lake/orders", "s3://key:$/rest@lake/orders", "jdbc:s3://key:$@lake",
            "abfs://lake:$@account.dfs.core.windows.net/orders", "abfs://$@account.dfs.core.windows.net.example/orders", "s3://$@account.dfs.core.windows.net/orders",
            "s3://lake/orders?sig=$", "s3://lake/orders?a=1&%53iG=$", "s3://lake/orders?a=1;password=$", "s3://lake/orders#access_token=$", "/orders?X-Amz-Credential=$",
            "s3://lake/orders?API-KEY=$", "s3://lake/orders?AWSAccessKeyId=$", "s3://lake/orders?Signature=$", "s3://lake/orders?client_secret=$",
            "s3://lake/orders?%zz=$", "s3://[lake/$", "s3://lake/$\n",
    })
    void testUnsafePath(String path)
    {
        SinkVerdict verdict = COPY_ON_WRITE.withText("/table/path", path.replace("$", SECRET)).validate();
        assertThat(verdict.findings()).extracting(Finding::code).containsExactly("FLINK_LOAD_BEARING_VALUE_REQUIRED");
        assertThat(verdict.toString()).doesNotContain(SECRET);
    }

    @Test
    void testMalformedJson()
    {
        String valid = resource("copy-on-write.json");
        for (String text : List.of("", " ", "null", "[]", "7", valid + valid)) {
            assertInvalid(text, "must be exactly one JSON object");
        }
        assertInvalid("{\n\"a\": " + SECRET + "}", "is not valid JSON at line 2");
        assertInvalid("{\"a\": 1,}", "trailing commas");
        assertInvalid(valid + SECRET, "is not valid JSON");
        assertInvalid(valid.substring(0, 200), "is not valid JSON");
        assertInvalid(valid.replace("\"global\": true", "\"global\": false, \"global\": true"), "repeats a field name at line");
        assertInvalid(valid.replace("s3://lake/", "s3://lake/\\ud800"), "table.path must be a string");
    }

    @Test
    void testLimits()
    {
        String valid = resource("copy-on-write.json");
        assertThat(validate(Strings.padEnd(valid, 1_000_000, ' ')).sql()).isPresent();
        assertInvalid(Strings.padEnd(valid, 1_000_001, ' '), "is longer than 1000000 characters");
        assertInvalid("{\"a\":" + "[".repeat(500_000), "is nested deeper than 16 levels");
        assertInvalid("{\"a\":" + "1".repeat(500_000) + "}", "number longer than 1000 characters");
    }

    @Test
    void testHugeValuesGiveShortFindings()
    {
        for (String pointer : List.of("/flink_version", "/table/name", "/table/path", "/table/columns/2/name", "/table/columns/2/type")) {
            for (String unit : List.of("<", "a", ".", "a ", "?&", "/")) {
                assertThat(COPY_ON_WRITE.withText(pointer, unit.repeat(200_000) + "?sig").validate().toString()).hasSizeLessThan(2000);
            }
        }
        assertThat(COPY_ON_WRITE.with("/table/columns", "[" + "{},".repeat(10_000) + "{}]").validate().toString()).hasSizeLessThan(2000);
    }

    private static void assertInvalid(String text, String message)
    {
        SinkVerdict verdict = validate(text);
        assertThat(verdict.status()).isEqualTo("INCOMPLETE");
        assertThat(verdict.sql()).isEmpty();
        assertThat(verdict.findings().getFirst().code()).isEqualTo("FLINK_DESIGN_CONTRACT_INVALID");
        assertThat(verdict.findings().getFirst().message()).contains(message).doesNotContain(SECRET);
    }
}
