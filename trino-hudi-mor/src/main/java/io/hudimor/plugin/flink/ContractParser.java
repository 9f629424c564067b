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

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.hudimor.reader.finding.Findings;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;

import static com.fasterxml.jackson.databind.DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY;
import static io.hudimor.plugin.flink.SinkFindingCode.DESIGN_CONTRACT_INVALID;
import static io.trino.plugin.base.util.JsonUtils.jsonFactoryBuilder;
import static java.util.Objects.requireNonNullElse;

final class ContractParser
{
    private static final int MAX_CHARACTERS = 1_000_000;
    private static final int MAX_DEPTH = 16;
    private static final int MAX_TOKEN_LENGTH = 1000;
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private static final JsonMapper MAPPER = JsonMapper.builder(jsonFactoryBuilder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(MAX_DEPTH)
                            .maxNameLength(MAX_TOKEN_LENGTH)
                            .maxNumberLength(MAX_TOKEN_LENGTH)
                            .build())
                    .build())
            .enable(FAIL_ON_READING_DUP_TREE_KEY)
            .build();

    private ContractParser() {}

    /**
     * Returns empty, and adds a finding, unless the text is exactly one JSON object within the limits.
     */
    static Optional<ContractObject> parse(String text, Findings findings)
    {
        if (text.length() > MAX_CHARACTERS) {
            return refuse(findings, "is longer than %s characters".formatted(MAX_CHARACTERS));
        }
        // Jackson's own messages quote the input, which may hold a secret.
        try (JsonParser parser = MAPPER.createParser(text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text)) {
            JsonNode root = MAPPER.readTree(parser);
            if (root == null || !root.isObject() || parser.nextToken() != null) {
                return refuse(findings, "must be exactly one JSON object");
            }
            return Optional.of(new ContractObject("", root, findings));
        }
        catch (StreamConstraintsException _) {
            return refuse(findings, "is nested deeper than %s levels, or has a field name or number longer than %s characters".formatted(MAX_DEPTH, MAX_TOKEN_LENGTH));
        }
        catch (MismatchedInputException e) {
            return refuse(findings, "repeats a field name " + position(e));
        }
        catch (JsonProcessingException e) {
            return refuse(findings, "is not valid JSON %s: use straight double quotes, close every bracket, and leave out code fences, comments and trailing commas".formatted(position(e)));
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String position(JsonProcessingException failure)
    {
        JsonLocation location = requireNonNullElse(failure.getLocation(), JsonLocation.NA);
        return "at line %s, column %s".formatted(location.getLineNr(), location.getColumnNr());
    }

    private static Optional<ContractObject> refuse(Findings findings, String problem)
    {
        findings.add(DESIGN_CONTRACT_INVALID, "The contract " + problem);
        return Optional.empty();
    }
}
