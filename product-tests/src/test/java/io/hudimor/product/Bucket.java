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

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.airlift.concurrent.MoreFutures;
import io.hudimor.process.ChildProcess;
import io.hudimor.reader.testing.CorpusFiles;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;

import static java.util.concurrent.Executors.newFixedThreadPool;

/**
 * The one bucket that holds the tests' tables.
 */
final class Bucket
{
    static final String WAREHOUSE = "s3://lake/warehouse";
    static final Region REGION = Region.US_EAST_1;
    // As in servers/conf/s3.json
    static final AwsBasicCredentials CREDENTIALS = AwsBasicCredentials.create("test", "testsecret");
    static final String NAME = "lake";
    private static final int UPLOAD_THREADS = 8;

    private Bucket() {}

    static URI startServer()
            throws Exception
    {
        URI address = Loopback.freeAddress("http");
        ChildProcess server = Programs.start("s3", ImmutableList.of(
                CondaProgram.SEAWEEDFS.locate(),
                "server",
                "-dir=.",
                "-ip=" + Loopback.HOST,
                "-ip.bind=" + Loopback.HOST,
                "-master.telemetry=false",
                "-master.port=" + Loopback.freePort(),
                "-master.volumeSizeLimitMB=64",
                "-volume.port=" + Loopback.freePort(),
                "-volume.max=50",
                "-filer.port=" + Loopback.freePort(),
                "-s3",
                "-s3.port=" + address.getPort(),
                "-s3.port.iceberg=0",
                "-s3.config=" + Checkout.SERVER_CONFIGURATION.resolve("s3.json")));
        server.awaitReady(() -> Loopback.isListening(address));
        return address;
    }

    static Map<String, String> catalogProperties(URI endpoint)
    {
        return ImmutableMap.of(
                "fs.s3.enabled", "true",
                "s3.endpoint", endpoint.toString(),
                "s3.region", REGION.id(),
                "s3.path-style-access", "true",
                "s3.aws-access-key", CREDENTIALS.accessKeyId(),
                "s3.aws-secret-key", CREDENTIALS.secretAccessKey());
    }

    /**
     * Copies local warehouses to {@link #WAREHOUSE}, in place of what an earlier run left there.
     */
    static void upload(URI endpoint, List<Path> warehouses)
            throws InterruptedException
    {
        try (S3Client client = client(endpoint); ExecutorService executor = newFixedThreadPool(UPLOAD_THREADS)) {
            createIfAbsent(client);
            executor.invokeAll(client.listObjectsV2Paginator(request -> request.bucket(NAME).prefix("warehouse/")).contents().stream()
                            .<Callable<Object>>map(object -> () -> client.deleteObject(request -> request.bucket(NAME).key(object.key())))
                            .toList())
                    .forEach(MoreFutures::getFutureValue);
            for (Path warehouse : warehouses) {
                executor.invokeAll(CorpusFiles.filesUnder(warehouse).stream()
                                .<Callable<Object>>map(file -> () -> client.putObject(
                                        request -> request.bucket(NAME).key("warehouse/" + warehouse.relativize(file)),
                                        RequestBody.fromBytes(Files.readAllBytes(file))))
                                .toList())
                        .forEach(MoreFutures::getFutureValue);
            }
        }
    }

    static void createIfAbsent(S3Client client)
    {
        if (client.listBuckets().buckets().stream().noneMatch(bucket -> bucket.name().equals(NAME))) {
            client.createBucket(request -> request.bucket(NAME));
        }
    }

    static S3Client client(URI endpoint)
    {
        return S3Client.builder()
                .httpClientBuilder(Apache5HttpClient.builder())
                .endpointOverride(endpoint)
                .region(REGION)
                .forcePathStyle(true)
                .credentialsProvider(StaticCredentialsProvider.create(CREDENTIALS))
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .build();
    }
}
