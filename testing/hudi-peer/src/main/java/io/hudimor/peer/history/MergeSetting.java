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
package io.hudimor.peer.history;

import org.apache.hudi.common.model.AWSDmsAvroPayload;
import org.apache.hudi.common.model.DefaultHoodieRecordPayload;
import org.apache.hudi.common.model.EventTimeAvroPayload;
import org.apache.hudi.common.model.OverwriteNonDefaultsWithLatestAvroPayload;
import org.apache.hudi.common.model.OverwriteWithLatestAvroPayload;
import org.apache.hudi.common.model.PartialUpdateAvroPayload;
import org.apache.hudi.common.model.ReverseOrderHoodieRecordPayload;
import org.apache.hudi.common.model.debezium.MySqlDebeziumAvroPayload;
import org.apache.hudi.common.model.debezium.PostgresDebeziumAvroPayload;

/**
 * How a table merges, named by the payload class, from which Hudi infers the merge mode of the later table versions.
 */
enum MergeSetting
{
    COMMIT_TIME(4, OverwriteWithLatestAvroPayload.class),
    EVENT_TIME(6, DefaultHoodieRecordPayload.class),
    EVENT_TIME_PAYLOAD(1, EventTimeAvroPayload.class),
    NON_DEFAULTS(1, OverwriteNonDefaultsWithLatestAvroPayload.class),
    PARTIAL_UPDATE(2, PartialUpdateAvroPayload.class),
    REVERSE_ORDER(1, ReverseOrderHoodieRecordPayload.class),
    DMS(1, AWSDmsAvroPayload.class),
    MYSQL_DEBEZIUM(1, MySqlDebeziumAvroPayload.class),
    POSTGRES_DEBEZIUM(1, PostgresDebeziumAvroPayload.class);

    private final int weight;
    private final String payloadClass;

    MergeSetting(int weight, Class<?> payloadClass)
    {
        this.weight = weight;
        this.payloadClass = payloadClass.getName();
    }

    int weight()
    {
        return weight;
    }

    String payloadClass()
    {
        return payloadClass;
    }
}
