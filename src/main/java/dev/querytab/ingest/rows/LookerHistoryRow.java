package dev.querytab.ingest.rows;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import dev.querytab.model.input.InputException;
import dev.querytab.store.names.Description;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One query in Looker's history.
 *
 * @param workload the key of its dashboard, or else its Look; null for a query in an Explore
 */
public record LookerHistoryRow(
    String slug, @Nullable String workload, @Nullable String title, @Nullable String person) {

  /** How Looker draws a null. */
  private static final String NULL_SIGN = "∅";

  /** Null for a row without a slug, such as the totals. */
  public static @Nullable LookerHistoryRow of(ExportRow row) {
    String slug = row.parsed(ExportColumn.HISTORY_SLUG, LookerHistoryRow::slug);
    if (slug == null) {
      return null;
    }
    String user = known(row.lowerCase(ExportColumn.USER_EMAIL));
    // This one has the dashboards that are written in LookML too.
    String dashboardId = row.parsed(ExportColumn.HISTORY_REAL_DASH_ID, LookerHistoryRow::id);
    if (dashboardId == null) {
      dashboardId = row.parsed(ExportColumn.DASHBOARD_ID, LookerHistoryRow::id);
    }
    String title = known(row.optionalName(ExportColumn.DASHBOARD_TITLE));
    String workload = key("dashboard", dashboardId, title);
    if (workload == null) {
      title = known(row.optionalName(ExportColumn.LOOK_TITLE));
      workload = key("look", row.parsed(ExportColumn.LOOK_ID, LookerHistoryRow::id), title);
    }
    return new LookerHistoryRow(slug, workload, title, user);
  }

  /** Whether its key is made of a title, for want of an id. */
  public boolean isKnownByTitle() {
    return workload != null && workload.endsWith("\"");
  }

  private static @Nullable String key(String kind, @Nullable String id, @Nullable String title) {
    if (id == null && title == null) {
      return null;
    }
    return "Looker: "
        + kind
        + " "
        + (id != null
            ? id
            : '"'
                + Ascii.truncate(requireNonNull(title), Description.MAX_TEXT_LENGTH, "...")
                + '"');
  }

  /** In lower case, as a label's value is. */
  private static @Nullable String slug(String text) {
    if (known(text) != null && !text.matches("[\\w-]{1,63}")) {
      throw InputException.ofValue(text, "is not a slug. Import the file as Looker wrote it");
    }
    return known(text.toLowerCase(Locale.ROOT));
  }

  /** A number, which Looker or a spreadsheet may have formatted, or model::dashboard. */
  private static @Nullable String id(String text) {
    if (text.matches("[\\w-]{1,100}::[\\w-]{1,100}")) {
      return text;
    }
    return known(text) == null ? null : String.valueOf(CountParser.parse(text));
  }

  private static @Nullable String known(@Nullable String text) {
    return NULL_SIGN.equals(text) ? null : Description.oneLine(text);
  }
}
