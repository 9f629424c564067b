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
package io.hudimor.peer.drawn;

/**
 * @param type the type that the column has now
 * @param values where its values come from, which a change of type leaves as it was
 */
record Column(String name, Role role, ValueType type, ValueType values)
{
    enum Role
    {
        KEY,
        ORDERING,
        /**
         * Names the write that gave the row, so that a wrong version shows.
         */
        NOTE,
        VALUE,
        DELETE_FLAG,
        DMS_OPERATION,
        /**
         * Repeats a partition column. Hudi's readers often replace the stored value by the folder's name, but leave this copy alone.
         */
        PARTITION_COPY,
        PARTITION,
    }

    Column(String name, Role role, ValueType type)
    {
        this(name, role, type, type);
    }
}
