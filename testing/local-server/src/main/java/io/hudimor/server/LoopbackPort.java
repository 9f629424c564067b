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

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;

final class LoopbackPort
{
    private LoopbackPort() {}

    /**
     * Returns the port if nothing listens on it. For zero, returns any free port.
     */
    static int checkFree(int port)
    {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.ofLiteral("127.0.0.1"))) {
            return socket.getLocalPort();
        }
        catch (IOException e) {
            throw new IllegalArgumentException("Cannot listen on port %s (%s): choose another with --port".formatted(port, e.getMessage()), e);
        }
    }
}
