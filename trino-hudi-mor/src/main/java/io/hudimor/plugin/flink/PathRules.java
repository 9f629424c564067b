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

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;

import java.net.URI;
import java.net.URLDecoder;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static com.google.common.base.Strings.nullToEmpty;
import static io.hudimor.plugin.flink.SinkFindingCode.LOAD_BEARING_VALUE_REQUIRED;
import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Keeps credentials out of the SQL. Hudi takes paths that {@link URI} refuses, such as those with spaces, so they are split here.
 */
final class PathRules
{
    private static final Pattern LOCATION = Pattern.compile(
            "(?s)(?:(?<scheme>[A-Za-z][A-Za-z0-9+.-]*+):(?=/)|(?![^/?#:]*+:))(?://(?<authority>[^/?#]*+))?+[^?#]*+(?<parameters>.*+)");
    // A password with a slash ends the authority early, and then shows as a port that is no number.
    private static final Pattern HOST_AND_PORT = Pattern.compile("(\\[[\\p{XDigit}:.]++]|[^\\[\\]:]*+)(:\\d++)?");
    private static final Pattern AZURE_CONTAINER = Pattern.compile("(?i)abfss?://[\\w$-]++@[\\w-]++\\.dfs\\.core\\.windows\\.net");
    private static final Pattern SECRET_KEY = Pattern.compile("(?i)^sig$|(access|api)[_-]?key|credential|password|secret|signature|token");
    private static final Splitter PARAMETERS = Splitter.on(CharMatcher.anyOf("?#&;"));

    private static final String UNPARSABLE = "must be a file system path or URI, with no credentials";

    private PathRules() {}

    static String check(Field<String> field)
    {
        Optional<String> path = NameRules.checkConcrete(field, LOAD_BEARING_VALUE_REQUIRED);
        path.flatMap(PathRules::findProblem).ifPresent(problem -> field.report(LOAD_BEARING_VALUE_REQUIRED, problem));
        return path.orElse("");
    }

    private static Optional<String> findProblem(String path)
    {
        if (NameRules.hasControlCharacter(path)) {
            return Optional.of("must not have a control character");
        }
        Matcher location = LOCATION.matcher(path);
        if (!location.matches()) {
            return Optional.of(UNPARSABLE);
        }
        String authority = nullToEmpty(location.group("authority"));
        if (authority.contains("@") && !AZURE_CONTAINER.matcher(location.group("scheme") + "://" + authority).matches()) {
            return Optional.of("must not have user information: give credentials in Flink's file system configuration");
        }
        if (!HOST_AND_PORT.matcher(authority).matches()) {
            return Optional.of(UNPARSABLE);
        }
        try {
            if (PARAMETERS.splitToStream(location.group("parameters")).anyMatch(PathRules::isSecret)) {
                return Optional.of("must not have a parameter that holds a secret: give credentials in Flink's file system configuration");
            }
            return Optional.empty();
        }
        catch (IllegalArgumentException _) {
            return Optional.of(UNPARSABLE);
        }
    }

    private static boolean isSecret(String parameter)
    {
        return SECRET_KEY.matcher(URLDecoder.decode(parameter.split("=", 2)[0], UTF_8)).find();
    }
}
