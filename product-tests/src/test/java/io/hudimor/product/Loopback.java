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
package io.hudimor.product;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

final class Loopback
{
    static final String HOST = "127.0.0.1";
    // SeaweedFS also listens this far above each port that it is given
    private static final int GRPC_OFFSET = 10_000;
    // Both ports stay below those that Linux gives to outgoing connections
    private static final AtomicInteger NEXT_PORT = new AtomicInteger(ThreadLocalRandom.current().nextInt(12_000, 21_000));

    private Loopback() {}

    static URI freeAddress(String scheme)
    {
        return URI.create("%s://%s:%s".formatted(scheme, HOST, freePort()));
    }

    static int freePort()
    {
        return IntStream.generate(NEXT_PORT::getAndIncrement)
                .filter(port -> isFree(port) && isFree(port + GRPC_OFFSET))
                .findFirst()
                .orElseThrow();
    }

    static boolean isListening(URI address)
    {
        try (Socket _ = new Socket(HOST, address.getPort())) {
            return true;
        }
        catch (IOException _) {
            return false;
        }
    }

    private static boolean isFree(int port)
    {
        try (ServerSocket _ = new ServerSocket(port, 1, InetAddress.ofLiteral(HOST))) {
            return true;
        }
        catch (IOException _) {
            return false;
        }
    }
}
