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
package io.hudimor.reader.error;

import java.net.UnknownHostException;
import java.nio.file.FileSystemException;
import java.util.regex.Pattern;

import static com.google.common.base.Strings.nullToEmpty;
import static com.google.common.base.Throwables.getCausalChain;

/**
 * Why a store failed, in its own words. Trino's file systems wrap those in messages that only name the file.
 */
final class StoreReason
{
    private static final int MAX_MESSAGE_LENGTH = 500;
    private static final Pattern URL_QUERY = Pattern.compile("\\?[\\w.-]+=[^\\s\"']*");
    private static final Pattern URL_PASSWORD = Pattern.compile("(?<=://)[^/\\s:@]+:[^\\s@]+(?=@)");
    private static final Pattern NAMED_SECRET = Pattern.compile("(?i)((?:signature|credential|token|secret|password|(?:access|account|api)[._-]?key)\\s*=\\s*|\\bBearer\\s+)[^\\s,;&\"']+");

    private StoreReason() {}

    static String of(Throwable failure)
    {
        StringBuilder reason = new StringBuilder();
        for (Throwable cause : getCausalChain(failure)) {
            String message = describe(cause);
            if (reason.indexOf(message) < 0) {
                reason.append(reason.isEmpty() ? "" : ": ").append(message);
            }
        }
        return reason.toString();
    }

    private static String describe(Throwable failure)
    {
        // Later lines can quote the signed request.
        String message = nullToEmpty(failure.getMessage()).lines().findFirst().orElse("");
        message = message.substring(0, Math.min(message.length(), MAX_MESSAGE_LENGTH));
        message = URL_QUERY.matcher(message).replaceAll("?***");
        message = URL_PASSWORD.matcher(message).replaceAll("***");
        message = NAMED_SECRET.matcher(message).replaceAll("$1***");
        boolean onlyClassSaysWhy = message.isEmpty() || failure instanceof FileSystemException || failure instanceof UnknownHostException;
        return onlyClassSaysWhy ? (failure.getClass().getSimpleName() + " " + message).strip() : message;
    }
}
