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
package io.hudimor.reader.merge;

import com.google.common.collect.ImmutableList;

import java.util.List;
import java.util.Optional;

/**
 * How the versions of a key become one row. A rule knows nothing of files.
 *
 * @param placeholder for {@link Fill#PLACEHOLDERS}
 * @param preCombine for a table that Hudi 0.x writes. The precedence and the fill then apply only against the base row
 */
public record MergeRule(
        Precedence precedence,
        List<String> orderingFields,
        Deletes deletes,
        Optional<DeleteMarker> deleteMarker,
        Fill fill,
        String placeholder,
        Optional<PreCombine> preCombine)
{
    public static final MergeRule COMMIT_TIME = new MergeRule(Precedence.LATEST, ImmutableList.of(), Deletes.ORDERED, Optional.empty(), Fill.NONE, "");

    /**
     * Which of two versions wins. Unless it says otherwise, a tie goes to the later.
     */
    public enum Precedence
    {
        LATEST,
        HIGHEST,
        HIGHEST_FIRST_ON_TIE,
        /**
         * The ordering value is a text of two numbers, {@code file.position}.
         */
        HIGHEST_BINLOG_POSITION,
        LOWEST,
        HIGHEST_BINLOG_POSITION_FIRST_ON_TIE,
    }

    /**
     * What becomes of a delete that has an ordering value. One that has none always wins, and any later record replaces it.
     */
    public enum Deletes
    {
        ORDERED,
        /**
         * An entry of a delete block must win by its value, but any later row replaces it, and no later entry does.
         */
        ENTRIES_ARE_FORGOTTEN,
        /**
         * The value of an entry of a delete block is ignored.
         */
        ENTRIES_WIN,
        /**
         * Entries win as under {@link #ENTRIES_WIN}, and a row that is marked as deleted also wins.
         */
        ALL_WIN,
        /**
         * Entries win as under {@link #ENTRIES_WIN}, and {@code _hoodie_is_deleted} is a column like any other.
         */
        ONLY_ENTRIES,
    }

    /**
     * Which of the winner's columns take the loser's value.
     */
    public enum Fill
    {
        NONE,
        /**
         * A column is filled if it equals the field's default, which is null where there is none.
         */
        DEFAULTS,
        /**
         * A column is filled as under {@link #DEFAULTS}, but Hudi compares boxed values by identity, so only nulls, booleans and small numbers match.
         */
        IDENTICAL_DEFAULTS,
        /**
         * A column is filled if it is null. The meta columns are those of the latest record, even if it loses.
         */
        NULLS_UNDER_LATEST_META,
        PLACEHOLDERS,
        /**
         * No column is filled. Instead, all records of a key since its last delete are returned next to one another, oldest first.
         */
        HISTORY,
        /**
         * No version wins here. All versions of a key, deletes too, go to the table's own class, with the calls of Hudi 0.x.
         */
        BY_USER_CLASS_OF_HUDI_0,
        /**
         * The same, with the calls of Hudi 1.x.
         */
        BY_USER_CLASS_OF_HUDI_1,
    }

    public record DeleteMarker(String field, String value, boolean ignoresCase) {}

    /**
     * How Hudi 0.x folds the log records of a key. An entry of a delete block loses only to a higher log record before it.
     *
     * @param orderingField compared as it is stored. Without one, all records tie
     * @param readsJavaStrings whether the field's schema makes Avro read a text as a {@code String}, and not as its own {@code Utf8}
     * @param readsByteBuffers whether the field is of Avro's type {@code bytes}, as opposed to {@code fixed}
     * @param fills whether the rule's fill applies between log records too
     */
    public record PreCombine(Precedence precedence, Optional<String> orderingField, boolean readsJavaStrings, boolean readsByteBuffers, boolean fills) {}

    public MergeRule(Precedence precedence, List<String> orderingFields, Deletes deletes, Optional<DeleteMarker> deleteMarker, Fill fill, String placeholder)
    {
        this(precedence, orderingFields, deletes, deleteMarker, fill, placeholder, Optional.empty());
    }

    public MergeRule
    {
        orderingFields = ImmutableList.copyOf(orderingFields);
        precedence = orderingFields.isEmpty() ? Precedence.LATEST : precedence;
    }

    public boolean runsUserClass()
    {
        return fill == Fill.BY_USER_CLASS_OF_HUDI_0 || fill == Fill.BY_USER_CLASS_OF_HUDI_1;
    }

    MergeRule orderedBy(Precedence newPrecedence, List<String> fields)
    {
        return new MergeRule(newPrecedence, fields, deletes, deleteMarker, fill, placeholder, preCombine);
    }

    MergeRule withDeletes(Deletes newDeletes)
    {
        return new MergeRule(precedence, orderingFields, newDeletes, deleteMarker, fill, placeholder, preCombine);
    }

    MergeRule withDeleteMarker(DeleteMarker marker)
    {
        return new MergeRule(precedence, orderingFields, deletes, Optional.of(marker), fill, placeholder, preCombine);
    }

    public MergeRule filling(Fill newFill)
    {
        return new MergeRule(precedence, orderingFields, deletes, deleteMarker, newFill, placeholder, preCombine);
    }

    MergeRule fillingPlaceholder(String text)
    {
        return new MergeRule(precedence, orderingFields, deletes, deleteMarker, Fill.PLACEHOLDERS, text, preCombine);
    }

    MergeRule withPreCombine(PreCombine newPreCombine)
    {
        return new MergeRule(precedence, orderingFields, deletes, deleteMarker, fill, placeholder, Optional.of(newPreCombine));
    }
}
