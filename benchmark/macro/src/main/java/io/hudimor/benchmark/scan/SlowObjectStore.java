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

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.xml.XmlEscapers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import static com.google.common.base.Strings.nullToEmpty;
import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;
import static java.lang.Math.max;
import static java.lang.Math.min;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_PARTIAL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.format.DateTimeFormatter.RFC_1123_DATE_TIME;
import static java.util.concurrent.Executors.newCachedThreadPool;

/**
 * Serves a folder on loopback through the calls of S3 that a reader makes, and waits before each answer.
 * So both connectors run on Trino's real S3 client. A listing is never cut into pages.
 */
final class SlowObjectStore
        implements Closeable
{
    private static final String BUCKET = "bucket";
    private static final Path FOLDER_KEY = Path.of("warehouse");
    static final String ROOT = "s3://" + BUCKET + "/" + FOLDER_KEY;

    private static final Pattern RANGE = Pattern.compile("bytes=(\\d*)-(\\d*)");
    private static final int NO_BODY = -1;

    private final Path folder;
    private final Duration delay;
    private final ExecutorService executor = newCachedThreadPool();
    private final HttpServer server;

    SlowObjectStore(Path folder, Duration delay)
            throws IOException
    {
        this.folder = folder;
        this.delay = delay;
        server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 1024, "/" + BUCKET, this::handle);
        server.setExecutor(executor);
        server.start();
    }

    Map<String, String> catalogProperties()
    {
        return ImmutableMap.of(
                "fs.s3.enabled", "true",
                "s3.endpoint", "http://127.0.0.1:" + server.getAddress().getPort(),
                "s3.region", "us-east-1",
                "s3.path-style-access", "true",
                "s3.aws-access-key", "unused",
                "s3.aws-secret-key", "unused");
    }

    private void handle(HttpExchange exchange)
            throws IOException
    {
        try (exchange) {
            sleepUninterruptibly(delay);
            String key = CharMatcher.is('/').trimLeadingFrom(exchange.getRequestURI().getPath().substring(BUCKET.length() + 1));
            Path file = path(key);
            if (key.isEmpty()) {
                list(exchange);
            }
            else if (file.startsWith(folder) && Files.isRegularFile(file)) {
                get(exchange, file);
            }
            else if (exchange.getRequestMethod().equals("HEAD")) {
                exchange.sendResponseHeaders(HTTP_NOT_FOUND, NO_BODY);
            }
            else {
                send(exchange, HTTP_NOT_FOUND, "<Error><Code>NoSuchKey</Code></Error>");
            }
        }
    }

    private static void get(HttpExchange exchange, Path file)
            throws IOException
    {
        long size = Files.size(file);
        exchange.getResponseHeaders().set("Last-Modified", RFC_1123_DATE_TIME.format(Files.getLastModifiedTime(file).toInstant().atOffset(ZoneOffset.UTC)));
        if (exchange.getRequestMethod().equals("HEAD")) {
            exchange.getResponseHeaders().set("Content-Length", String.valueOf(size));
            exchange.sendResponseHeaders(HTTP_OK, NO_BODY);
            return;
        }
        long start = 0;
        long end = size;
        Matcher range = RANGE.matcher(nullToEmpty(exchange.getRequestHeaders().getFirst("Range")));
        if (range.matches()) {
            boolean tail = range.group(1).isEmpty();
            start = tail ? max(0, size - Long.parseLong(range.group(2))) : min(size, Long.parseLong(range.group(1)));
            end = tail || range.group(2).isEmpty() ? size : min(size, Long.parseLong(range.group(2)) + 1);
            exchange.getResponseHeaders().set("Content-Range", "bytes %s-%s/%s".formatted(start, end - 1, size));
        }
        exchange.sendResponseHeaders(range.matches() ? HTTP_PARTIAL : HTTP_OK, end > start ? end - start : NO_BODY);
        try (FileChannel input = FileChannel.open(file); WritableByteChannel output = Channels.newChannel(exchange.getResponseBody())) {
            while (start < end) {
                start += input.transferTo(start, end - start, output);
            }
        }
    }

    private void list(HttpExchange exchange)
            throws IOException
    {
        Map<String, String> parameters = Splitter.on('&').omitEmptyStrings().withKeyValueSeparator(Splitter.on('=').limit(2))
                .split(nullToEmpty(exchange.getRequestURI().getRawQuery()));
        String prefix = URLDecoder.decode(parameters.getOrDefault("prefix", ""), UTF_8);
        boolean recursive = !parameters.containsKey("delimiter");
        Path parent = path(prefix.substring(0, prefix.lastIndexOf('/') + 1));
        StringBuilder entries = new StringBuilder();
        if (parent.startsWith(folder) && Files.isDirectory(parent)) {
            try (Stream<Path> paths = recursive ? Files.walk(parent).filter(Files::isRegularFile) : Files.list(parent)) {
                for (Path path : paths.filter(path -> key(path).startsWith(prefix)).sorted().toList()) {
                    entries.append(entry(path));
                }
            }
        }
        send(exchange, HTTP_OK, "<ListBucketResult><IsTruncated>false</IsTruncated>" + entries + "</ListBucketResult>");
    }

    private String entry(Path path)
            throws IOException
    {
        String key = XmlEscapers.xmlContentEscaper().escape(key(path));
        if (Files.isDirectory(path)) {
            return "<CommonPrefixes><Prefix>%s/</Prefix></CommonPrefixes>".formatted(key);
        }
        return "<Contents><Key>%s</Key><Size>%s</Size><LastModified>%s</LastModified></Contents>".formatted(key, Files.size(path), Files.getLastModifiedTime(path));
    }

    private Path path(String key)
    {
        return folder.resolve(FOLDER_KEY.relativize(Path.of(".", key).normalize())).normalize();
    }

    private String key(Path path)
    {
        return FOLDER_KEY.resolve(folder.relativize(path)).toString();
    }

    private static void send(HttpExchange exchange, int status, String xml)
            throws IOException
    {
        byte[] body = xml.getBytes(UTF_8);
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
    }

    @Override
    public void close()
    {
        server.stop(0);
        executor.shutdownNow();
    }
}
