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

import com.google.common.collect.ImmutableList;
import io.hudimor.reader.format.lance.Encoding.Ends;
import io.hudimor.reader.format.lance.Encoding.Flat;
import io.hudimor.reader.storage.FileBytes;

import java.util.ArrayList;
import java.util.List;

import static com.google.common.base.Preconditions.checkArgument;
import static io.hudimor.reader.error.FileErrors.overLimit;
import static io.hudimor.reader.error.FileErrors.unsupported;
import static java.lang.Math.addExact;

/**
 * A run of a column's values.
 *
 * @param firstValue counts from the start of the column
 * @param firstItem is the number of items in the lists of earlier pages
 */
record LancePage(long firstValue, long endValue, long firstItem, Encoding encoding)
{
    private static final int MAX_PAGES = 1_000_000;
    private static final int COLUMN_ENCODING = 1;
    private static final int COLUMN_PAGES = 2;
    private static final int PLAIN_COLUMN = 1;
    private static final int BLOB_COLUMN = 3;
    private static final int PAGE_LENGTH = 3;
    private static final int PAGE_ENCODING = 4;
    private static final int DIRECT_ENCODING = 2;

    static List<LancePage> ofColumn(FileBytes file, Message column)
    {
        int kind = unwrap(file, column.message(COLUMN_ENCODING)).choice();
        if (kind != PLAIN_COLUMN && kind != BLOB_COLUMN) {
            throw unsupported(file.name(), "Lance's column encoding number " + kind);
        }
        List<LancePage> pages = new ArrayList<>();
        column.forEachMessage(COLUMN_PAGES, page -> {
            if (pages.size() == MAX_PAGES) {
                throw overLimit(file.name(), "the number of pages in a column", MAX_PAGES + 1, MAX_PAGES);
            }
            long first = pages.isEmpty() ? 0 : pages.getLast().endValue();
            long length = page.number(PAGE_LENGTH);
            checkArgument(length >= 0, "a page has a negative length");
            Encoding encoding = new Parser(file, page, kind == BLOB_COLUMN).parse(unwrap(file, page.message(PAGE_ENCODING)), 0);
            pages.add(new LancePage(first, addExact(first, length), pages.isEmpty() ? 0 : pages.getLast().endItem(), encoding));
        });
        return ImmutableList.copyOf(pages);
    }

    long endItem()
    {
        return encoding instanceof Encoding.Lists lists ? addExact(firstItem, lists.itemCount()) : firstItem;
    }

    /**
     * Returns the message inside the {@code Any} that a direct encoding holds.
     */
    private static Message unwrap(FileBytes file, Message encoding)
    {
        if (encoding.choice() != DIRECT_ENCODING) {
            throw unsupported(file.name(), "a Lance encoding that is stored apart from its page");
        }
        return encoding.message(DIRECT_ENCODING).message(1).message(2);
    }

    /**
     * Parses the message {@code ArrayEncoding}. The fields of each of its choices are numbered in the order of the record that stands for it here.
     */
    private record Parser(FileBytes file, Message page, boolean isBlob)
    {
        private static final int MAX_DEPTH = 8;
        private static final int BUFFER_POSITIONS = 1;
        private static final int BUFFER_SIZES = 2;
        private static final int FLAT_COMPRESSION = 3;
        private static final List<String> NAMES = ImmutableList.of(
                "none",
                "flat",
                "nullable",
                "fixed_size_list",
                "list",
                "struct",
                "binary",
                "dictionary",
                "fsst",
                "packed_struct",
                "bitpacked",
                "fixed_size_binary",
                "bitpacked_for_non_neg",
                "constant");

        Encoding parse(Message choice, int depth)
        {
            checkArgument(depth <= MAX_DEPTH, "a page's encodings are nested too deeply");
            Message body = choice.message(choice.choice());
            String name = choice.choice() < NAMES.size() ? NAMES.get(choice.choice()) : "number " + choice.choice();
            return switch (name) {
                case "flat" -> flat(body);
                case "nullable" -> nullable(body, depth + 1);
                case "fixed_size_list" -> new Encoding.FixedSizeList(body.number(1), parse(body.message(2), depth + 1));
                case "list" -> new Encoding.Lists(new Ends(numbers(body.message(1), depth), body.number(2)), body.number(3));
                case "struct" -> new Encoding.Structs();
                case "binary" -> new Encoding.Binary(new Ends(numbers(body.message(1), depth), body.number(3)), numbers(body.message(2), depth));
                case "dictionary" -> new Encoding.Dictionary(numbers(body.message(1), depth), parse(body.message(2), depth + 1), body.number(3));
                case String other when isBlob && other.equals("packed_struct") -> new Encoding.Blobs(buffer(2 * Long.SIZE, body.message(2)));
                default -> throw unsupported(file.name(), "the Lance encoding " + name);
            };
        }

        private Encoding nullable(Message nullability, int depth)
        {
            Message body = nullability.message(nullability.choice());
            return switch (nullability.choice()) {
                case 1 -> parse(body.message(1), depth);
                case 2 -> new Encoding.Nullable(numbers(body.message(1), depth), parse(body.message(2), depth));
                case 3 -> new Encoding.AllNull();
                default -> throw new IllegalArgumentException("a page does not say whether it has nulls");
            };
        }

        private Flat numbers(Message choice, int depth)
        {
            if (!(parse(choice, depth + 1) instanceof Flat flat)) {
                throw unsupported(file.name(), "Lance offsets or indices that are not flat");
            }
            return flat;
        }

        private Flat flat(Message body)
        {
            String codec = body.message(FLAT_COMPRESSION).text(1);
            if (!codec.isEmpty() && !codec.equals("none")) {
                throw unsupported(file.name(), "Lance pages that are compressed with " + codec);
            }
            return buffer(body.number(1), body.message(2));
        }

        private Flat buffer(long bits, Message buffer)
        {
            if (buffer.number(2) != 0) {
                throw unsupported(file.name(), "a Lance buffer that several pages share");
            }
            Flat flat = new Flat(bits, page.numberAt(BUFFER_POSITIONS, buffer.number(1)), page.numberAt(BUFFER_SIZES, buffer.number(1)));
            file.checkRange(flat.position(), flat.size());
            return flat;
        }
    }
}
