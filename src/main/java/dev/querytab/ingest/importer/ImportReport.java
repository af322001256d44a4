package dev.querytab.ingest.importer;

import dev.querytab.model.format.Formats;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one export added to the store.
 *
 * @param kind what the records are, in the plural, such as "jobs"
 * @param added how many jobs were new to the store; null for other kinds
 * @param notes what was assumed, and what the missing columns cost the user
 */
public record ImportReport(
    String file, String kind, long records, @Nullable Long added, List<String> notes) {
  public String summary() {
    String known = added == null ? "" : " (" + Formats.count(added) + " new)";
    return file
        + ": "
        + Formats.count(records, kind.replaceFirst("ies$", "ys").replaceFirst("s$", ""))
        + known;
  }
}
