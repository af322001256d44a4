package dev.querytab.app.pages;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import dev.querytab.analysis.jobs.JobFinder;
import dev.querytab.analysis.jobs.StoredJob;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.usage.StoredValues;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.analysis.usage.ValueNames;
import dev.querytab.googlesql.text.Fingerprint;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.model.format.Formats;
import dev.querytab.model.input.InputException;
import dev.querytab.store.Sql;
import dev.querytab.store.texts.QueryTexts;
import io.quarkus.qute.CheckedTemplate;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds users, tables, labels, jobs and pieces of SQL, in the whole store whatever the period. */
@Path("/search")
public final class SearchPage {
  @CheckedTemplate(basePath = "pages")
  public record SearchView(Header header, @Nullable Grid jobs, List<Results> results)
      implements Page {}

  /** The matches of one kind, with a note if only the costliest are shown. */
  public record Results(String title, @Nullable String note, Grid grid) {}

  private record Match(Dimension dimension, String key, Totals totals) {
    String name(ValueNames names) {
      String label = dimension.kind() == Kind.LABEL ? dimension.labelKey() + "=" : "";
      return label + names.of(dimension, key);
    }

    PageUrl url(PageRequest request) {
      return requireNonNullElse(
          request.detail(dimension, key), request.to("/").and(dimension, key));
    }
  }

  /** The first few matches, and how many there are in all. */
  private record Matches(List<Match> first, int count) {}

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

  private final PageRenderer renderer;

  SearchPage(PageRenderer renderer) {
    this.renderer = renderer;
  }

  @GET
  @PageInfo(title = "Search", options = "q")
  public Response get() {
    return renderer.render(SearchPage::of);
  }

  public static SearchView of(PageRequest request) {
    String text = request.url().option("q").orElse("").strip();
    if (text.isEmpty()) {
      String prompt = "Search for a user, a table, a label, a job id or a piece of SQL.";
      return new SearchView(Page.Header.of(prompt), null, List.of());
    }
    if (text.length() > MAX_LENGTH) {
      throw new InputException("A search is at most " + MAX_LENGTH + " characters long");
    }
    String lower = text.toLowerCase(Locale.ROOT);
    StoredValues stored = request.session().storedValues();
    JobFinder finder = new JobFinder(request.session());
    Matcher id = JOB_ID.matcher(text);
    List<StoredJob> jobs = id.matches() ? finder.withId(id.group(1)) : List.of();
    List<Results> results = new ArrayList<>();
    String dotted = asStored(lower);
    for (Kind kind : NAMED) {
      Matches found = matches(request, stored.containing(kind.dimension(), List.of(lower, dotted)));
      String gridId = kind.name().toLowerCase(Locale.ROOT);
      results(request, gridId, kind.dimension().title(), List.of(found)).ifPresent(results::add);
    }
    List<Matches> labels =
        stored.labels(lower.replace(':', '=')).stream()
            .map(found -> matches(request, found))
            .toList();
    results(request, "labels", "Label", labels).ifPresent(results::add);
    Set<String> withText = new QueryTexts(request.session().handle()).fingerprintsWith(text);
    Stream<String> fingerprints =
        Stream.concat(
            withText.stream(), Stream.of(lower).filter(key -> key.matches("[0-9a-f]{16}")));
    String isWanted = Sql.in("value", fingerprints.map(key -> Fingerprint.parse(key).value()));
    results(request, "queries", "Query", List.of(matches(request, stored.queries(lower, isWanted))))
        .ifPresent(results::add);
    boolean none = jobs.isEmpty() && results.isEmpty();
    String hint =
        "A literal alone is found only where privacy.keep-query-text is set. A job is found by its whole id.";
    String headline = (none ? "Nothing matches “" : "Matches for “") + text + "”";
    return new SearchView(
        Page.Header.dated(headline, List.of(), none ? List.of(hint) : List.of()),
        jobs.isEmpty() ? null : JobGrid.of(request, "jobs", jobs),
        results);
  }

  /** Rewrites a table's name as pasted, such as project:dataset.table, with dots. */
  private static String asStored(String name) {
    String bare = CharMatcher.anyOf("`[]").removeFrom(name);
    return bare.isEmpty() ? name : bare.replaceFirst(":(?=[^:]*$)", ".");
  }

  /** Costliest first, and then those without a job in the period. */
  private static Matches matches(PageRequest request, StoredValues.Matches found) {
    Dimension dimension = found.dimension();
    if (found.count() == 0) {
      return new Matches(List.of(), 0);
    }
    int limit = request.wantsCsv() ? Spend.ALL_ROWS : ROWS;
    Map<String, Match> matches = new LinkedHashMap<>();
    for (var group : request.spend().usage().where(found).by(dimension, limit)) {
      matches.put(requireNonNull(group.key()), new Match(dimension, group.key(), group.totals()));
    }
    Totals none = request.spend().total().cost() == null ? Totals.UNKNOWN : Totals.ZERO;
    found.first().stream()
        .takeWhile(key -> matches.size() < limit)
        .forEach(key -> matches.putIfAbsent(key, new Match(dimension, key, none)));
    request.session().names().lookUp(dimension, matches.keySet());
    return new Matches(List.copyOf(matches.values()), (int) found.count());
  }

  private static Optional<Results> results(
      PageRequest request, String id, String title, List<Matches> found) {
    List<Match> matches = found.stream().flatMap(some -> some.first().stream()).toList();
    int count = found.stream().mapToInt(Matches::count).sum();
    if (matches.isEmpty()) {
      return Optional.empty();
    }
    GridBuilder<Match> grid =
        new GridBuilder<>(matches)
            .text("name", title, match -> match.name(request.session().names()))
            .link(match -> match.url(request))
            .money("cost", "Cost in the period", match -> match.totals().cost());
    String note =
        "The %s costliest of %s. The CSV has them all."
            .formatted(matches.size(), Formats.count(count));
    return Optional.of(
        new Results(title, count > matches.size() ? note : null, grid.build(request, id)));
  }
}
