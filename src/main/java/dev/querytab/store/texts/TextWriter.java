package dev.querytab.store.texts;

import java.util.BitSet;
import org.jdbi.v3.core.Handle;

/** Changes the stored texts and their index, within the caller's transaction. */
public record TextWriter(Handle handle) {
  /** Stores those of the texts in {@link TextStaging} that are new. */
  public void storeStaged() {
    handle.execute(
        """
        INSERT INTO query_texts
        SELECT ? + row_number() OVER () - 1, * EXCLUDE (number) FROM staged_texts
        WHERE number IN (SELECT min(number) FROM staged_texts ANTI JOIN query_texts USING (text_id) GROUP BY text_id)""",
        PackedTexts.STORED.nextNumber(handle));
    handle.execute(
        "INSERT INTO text_dictionaries FROM staged_dictionaries WHERE dictionary NOT IN (SELECT dictionary FROM text_dictionaries)");
    new WordIndex(handle).catchUp();
  }

  /** Deletes the texts that are neither a job's nor a query's sample. */
  public void dropUnused() {
    BitSet unused =
        PackedTexts.STORED.numbers(
            handle,
            "text_id NOT IN (SELECT text_id FROM jobs WHERE text_id IS NOT NULL UNION ALL SELECT sample_text_id FROM query_shapes)");
    handle.execute("DELETE FROM query_texts WHERE " + PackedTexts.among(unused));
    new WordIndex(handle).rewrite(unused);
  }
}
