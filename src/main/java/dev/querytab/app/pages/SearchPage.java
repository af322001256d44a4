package dev.querytab.app.pages;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import com.google.common.base.CharMatcher;
import dev.querytab.analysis.jobs.JobFinder;
import dev.querytab.analysis.jobs.StoredJob;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.app.output.DataTable;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.model.format.Formats;
import dev.querytab.model.input.InputException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds users, tables, labels, jobs and pieces of SQL, in all the store and not just the period.
 */
public final class SearchPage {
  private static final int ROWS = 10;
  private static final int MAX_LENGTH = 500;

  /** Alone, or as the console and bq write it: project:location.id or project:id. */
  private static final Pattern JOB_ID = Pattern.compile("(?:\\S+:(?:[\\w-]+\\.)?)?([\\w%-]+)");

  private static final List<Kind> NAMED =
      List.of(
          Kind.USER,
          Kind.TABLE,
          Kind.WRITTEN_TABLE,
          Kind.ORIGIN,
          Kind.TOOL,
          Kind.TEAM,
          Kind.PROJECT);

  private record Match(Dimension dimension, String key, Totals totals) {}

  /** The first few of so many. */
  private record Matches(List<Match> first, int count) {
    static final Matches NONE = new Matches(List.of(), 0);
  }

  private SearchPage() {}

  public static Page of(PageRequest request) {
    String text = request.url().option("q").orElse("").strip();
    if (text.isEmpty()) {
      return Page.message(
          "Search", "Search for a user, a table, a label, a job id or a piece of SQL.");
    }
    if (text.length() > MAX_LENGTH) {
      throw new InputException("A search is at most " + MAX_LENGTH + " characters long");
    }
    String lower = text.toLowerCase(Locale.ROOT);
    Usage usage = request.spend().usage();
    JobFinder finder = new JobFinder(request.session());
    List<Panel> panels = new ArrayList<>();
    Matcher id = JOB_ID.matcher(text);
    List<StoredJob> jobs = id.matches() ? finder.withId(id.group(1)) : List.of();
    if (!jobs.isEmpty()) {
      panels.add(JobListPage.of(request, "jobs", "Jobs", jobs));
    }
    String dotted = asStored(lower);
    for (Kind kind : NAMED) {
      add(
          request,
          panels,
          kind.name().toLowerCase(Locale.ROOT),
          kind.dimension().title(),
          List.of(
              matches(request, kind.dimension(), key -> holds(key, lower) || holds(key, dotted))));
    }
    List<Matches> labels = new ArrayList<>();
    usage
        .labelsLike(lower.replace(':', '='))
        .forEach(
            (key, values) -> labels.add(matches(request, Dimension.label(key), values::contains)));
    add(request, panels, "labels", "Label", labels);
    Set<String> withText = finder.fingerprintsWith(text);
    Dimension queries = Kind.FINGERPRINT.dimension();
    add(
        request,
        panels,
        "queries",
        "Query",
        List.of(
            matches(
                request,
                queries,
                key ->
                    withText.contains(key)
                        || key.equals(lower)
                        || holds(usage.name(queries, key), lower))));
    List<String> notes =
        panels.isEmpty()
            ? List.of(
                "A literal alone is found only where privacy.keep-query-text is set. A job is found by its whole id.")
            : List.of();
    return new Page(
        "Search",
        (panels.isEmpty() ? "Nothing matches “" : "Matches for “") + text + "”",
        List.of(),
        panels,
        notes,
        true);
  }

  /**
   * A table as bq, the console or SQL writes it, such as project:dataset.table, with dots alone.
   */
  private static String asStored(String name) {
    String bare = CharMatcher.anyOf("`[]").removeFrom(name);
    return bare.isEmpty() ? name : bare.replaceFirst(":(?=[^:]*$)", ".");
  }

  private static boolean holds(String name, String lower) {
    return name.toLowerCase(Locale.ROOT).contains(lower);
  }

  /** Costliest first, and then those without a job in the period. */
  private static Matches matches(
      PageRequest request, Dimension dimension, Predicate<String> wanted) {
    Usage usage = request.spend().usage();
    List<String> found = usage.values(dimension).stream().filter(wanted).toList();
    if (found.isEmpty()) {
      return Matches.NONE;
    }
    int limit = request.wantsCsv() ? Spend.ALL_ROWS : ROWS;
    Map<String, Match> matches = new LinkedHashMap<>();
    usage
        .by(dimension, limit, found)
        .forEach(
            group ->
                matches.put(
                    requireNonNull(group.key()),
                    new Match(dimension, group.key(), group.totals())));
    Totals none = request.spend().total().cost() == null ? Totals.UNKNOWN : Totals.ZERO;
    found.stream()
        .takeWhile(key -> matches.size() < limit)
        .forEach(key -> matches.putIfAbsent(key, new Match(dimension, key, none)));
    return new Matches(List.copyOf(matches.values()), found.size());
  }

  private static void add(
      PageRequest request, List<Panel> panels, String id, String title, List<Matches> found) {
    List<Match> matches = found.stream().flatMap(some -> some.first().stream()).toList();
    int count = found.stream().mapToInt(Matches::count).sum();
    if (matches.isEmpty()) {
      return;
    }
    Usage usage = request.spend().usage();
    GridBuilder<Match> listing =
        new GridBuilder<>(matches)
            .text(
                "name",
                title,
                match ->
                    (match.dimension().kind() == Kind.LABEL
                            ? match.dimension().labelKey() + "="
                            : "")
                        + usage.name(match.dimension(), match.key()))
            .link(
                match ->
                    requireNonNullElseGet(
                        request.detail(match.dimension(), match.key()),
                        () -> request.to("/").and(match.dimension(), match.key())))
            .add(
                "cost",
                "Cost in the period",
                DataTable.Display.MONEY,
                match -> match.totals().cost());
    panels.add(
        new Panel(id, title)
            .halfWidth()
            .withIntro(
                count > matches.size()
                    ? "The "
                        + matches.size()
                        + " costliest of "
                        + Formats.count(count)
                        + ". The CSV has them all."
                    : null)
            .rows(request, listing, ""));
  }
}
