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
package io.hudimor.reader.format.lance;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Consumer;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * A protobuf message whose fields are parsed when they are asked for, so that it takes no more memory than its bytes. An absent field has its default.
 */
record Message(Slice bytes)
{
    private interface FieldVisitor
    {
        void visit(int wireType, CodedInputStream input)
                throws IOException;
    }

    long number(int field)
    {
        long[] last = new long[1];
        forEach(field, (wireType, input) -> {
            checkArgument(wireType == WireFormat.WIRETYPE_VARINT, "a field of its footer is not a number");
            last[0] = input.readInt64();
        });
        return last[0];
    }

    /**
     * Returns one element of a packed list of numbers.
     */
    long numberAt(int field, long index)
    {
        try {
            CodedInputStream input = message(field).input();
            for (long skipped = 0; skipped != index; skipped++) {
                input.readInt64();
            }
            return input.readInt64();
        }
        catch (IOException e) {
            throw new UncheckedIOException("a page lacks one of its buffers", e);
        }
    }

    String text(int field)
    {
        return message(field).bytes().toStringUtf8();
    }

    Message message(int field)
    {
        Message[] last = {new Message(Slices.EMPTY_SLICE)};
        forEachMessage(field, message -> last[0] = message);
        return last[0];
    }

    void forEachMessage(int field, Consumer<Message> consumer)
    {
        forEach(field, (wireType, input) -> {
            checkArgument(wireType == WireFormat.WIRETYPE_LENGTH_DELIMITED, "a field of its footer is not a message");
            int length = input.readRawVarint32();
            int start = input.getTotalBytesRead();
            input.skipRawBytes(length);
            consumer.accept(new Message(bytes.slice(start, length)));
        });
    }

    /**
     * Returns the field that is set in a message which is a choice of one, or 0 if none is.
     */
    int choice()
    {
        try {
            return WireFormat.getTagFieldNumber(input().readTag());
        }
        catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    private void forEach(int field, FieldVisitor visitor)
    {
        try {
            CodedInputStream input = input();
            for (int tag = input.readTag(); tag != 0; tag = input.readTag()) {
                if (WireFormat.getTagFieldNumber(tag) == field) {
                    visitor.visit(WireFormat.getTagWireType(tag), input);
                }
                else {
                    input.skipField(tag);
                }
            }
        }
        catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    private CodedInputStream input()
    {
        return CodedInputStream.newInstance(bytes.byteArray(), bytes.byteArrayOffset(), bytes.length());
    }
}
