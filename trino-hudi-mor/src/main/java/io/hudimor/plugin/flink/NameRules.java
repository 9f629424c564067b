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

import com.google.common.base.Splitter;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

import static io.hudimor.plugin.flink.SinkFindingCode.DESIGN_CONTRACT_INVALID;

final class NameRules
{
    // These are the limits of Flink's parser.
    private static final int MAX_IDENTIFIER_LENGTH = 256;
    private static final int MAX_NAME_PARTS = 3;

    private static final Pattern PLACEHOLDER_WORD = Pattern.compile("(?i)\\b(TBD|TODO)\\b");

    private NameRules() {}

    /**
     * Returns the dotted parts of the name, or none if it is not concrete.
     */
    static List<String> checkTableName(Field<String> name, SinkFindingCode ifNotConcrete)
    {
        List<String> parts = checkConcrete(name, ifNotConcrete).map(Splitter.on('.')::splitToList).orElse(List.of());
        if (parts.stream().anyMatch(String::isBlank)) {
            name.report(ifNotConcrete, "must not have an empty part between its dots");
        }
        if (parts.size() > MAX_NAME_PARTS) {
            name.report(DESIGN_CONTRACT_INVALID, "must have at most three parts: catalog, database and table");
        }
        parts.forEach(part -> checkIdentifier(name, part));
        return parts;
    }

    static boolean checkIdentifier(Field<String> field, String identifier)
    {
        if (identifier.length() > MAX_IDENTIFIER_LENGTH || hasControlCharacter(identifier)) {
            field.report(DESIGN_CONTRACT_INVALID, "must not have a control character or an identifier longer than %s characters".formatted(MAX_IDENTIFIER_LENGTH));
            return false;
        }
        return true;
    }

    static Optional<String> checkConcrete(Field<String> field, SinkFindingCode ifNotConcrete)
    {
        String text = field.value().orElse("");
        if (text.isBlank()) {
            field.report(ifNotConcrete, "is required");
            return Optional.empty();
        }
        if (encloses(text, "<", '>') || encloses(text, "${", '}') || PLACEHOLDER_WORD.matcher(text).find()) {
            field.report(ifNotConcrete, "has a placeholder: give the real value");
            return Optional.empty();
        }
        return Optional.of(text);
    }

    static boolean hasControlCharacter(String text)
    {
        return text.chars().anyMatch(character -> character < ' ');
    }

    private static boolean encloses(String text, String opening, char closing)
    {
        int start = text.indexOf(opening);
        return start >= 0 && text.indexOf(closing, start) >= 0;
    }
}
