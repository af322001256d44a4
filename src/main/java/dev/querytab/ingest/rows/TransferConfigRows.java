package dev.querytab.ingest.rows;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.model.facts.Accounts;
import dev.querytab.store.names.Description;
import dev.querytab.store.names.Description.Authority;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the Data Transfer Service's configurations, which scheduled queries are, without their SQL.
 */
public final class TransferConfigRows implements Consumer<ExportRow> {
  private static final Pattern NAME =
      Pattern.compile("projects/([^/]+)/(?:locations/([^/]+)/)?transferConfigs/([\\w-]{1,100})");

  private final Instant savedAt;
  private final Consumer<Description> described;
  private long count;
  private boolean endsWithPageToken;

  public TransferConfigRows(Instant savedAt, Consumer<Description> described) {
    this.savedAt = savedAt;
    this.described = described;
  }

  /** Takes one configuration, or the API's reply that lists some. */
  @Override
  public void accept(ExportRow row) {
    if (row.has(ExportColumn.TRANSFER_CONFIGS)) {
      endsWithPageToken = row.text(ExportColumn.NEXT_PAGE_TOKEN) != null;
      row.nested(ExportColumn.TRANSFER_CONFIGS).forEach(config -> add(ExportRow.of(config)));
    } else {
      add(row);
    }
  }

  private void add(ExportRow config) {
    Matcher name = NAME.matcher(config.required(ExportColumn.NAME));
    if (!name.matches()) {
      throw config.invalid(
          ExportColumn.NAME, "is not of the form projects/P/locations/L/transferConfigs/ID");
    }
    Map<String, String> facts = new LinkedHashMap<>();
    String dataSource =
        requireNonNullElse(config.lowerCase(ExportColumn.DATA_SOURCE_ID), "scheduled_query");
    boolean isQuery = dataSource.equals("scheduled_query");
    if (!isQuery) {
      facts.put("source", dataSource);
    }
    Optional.ofNullable(config.text(ExportColumn.SCHEDULE))
        .ifPresent(when -> facts.put("schedule", when));
    if (config.isTrue(ExportColumn.DISABLED)) {
      facts.put("status", "Disabled");
    }
    facts.put("project", name.group(1));
    Optional.ofNullable(name.group(2)).ifPresent(location -> facts.put("location", location));
    String owner = ExportRow.fieldText(config.nested(ExportColumn.OWNER_INFO), "email");
    Instant updatedAt = config.time(ExportColumn.UPDATE_TIME);
    described.accept(
        new Description(
            (isQuery ? "Scheduled query: " : "Data Transfer: ")
                + name.group(3).toLowerCase(Locale.ROOT),
            Authority.TOOL,
            // So that an old listing cannot undo a change, whenever its file was saved.
            updatedAt != null && updatedAt.isBefore(savedAt) ? updatedAt : savedAt,
            config.optionalName(ExportColumn.DISPLAY_NAME),
            owner == null || Accounts.isService(owner) ? null : owner,
            null,
            null,
            List.of(),
            facts));
    count++;
  }

  public long count() {
    return count;
  }

  /** Whether the last reply says that there are more. */
  public boolean endsWithPageToken() {
    return endsWithPageToken;
  }
}
