package dev.querytab.alerting.detect;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something worth a message.
 *
 * @param at the end of the quarter of an hour in which it came to light
 * @param subject what to mute to hear no more of it: a fingerprint, an account, a project or a
 *     budget
 * @param keys what it has said, so that it is not said again
 * @param culprit the query most to blame, by which alerts of one cause are joined
 * @param path of the page that shows it
 * @param teams whose channels it goes to
 * @param channels those that its budgets name
 */
public record Alert(
    Instant at,
    Kind kind,
    String subject,
    List<String> keys,
    @Nullable String culprit,
    String headline,
    List<String> details,
    @Nullable String containment,
    String path,
    Set<String> teams,
    Set<String> channels) {

  /** The kinds of alert, the most telling first. */
  public enum Kind {
    EXPENSIVE_JOB("A very expensive job"),
    RECURRING_QUERY("A recurring query got expensive"),
    UNUSUAL_DAY("An unusual day"),
    BUDGET("A budget passed a threshold"),
    BUDGET_FORECAST("A budget is forecast to run out"),
    COLLECTION("Collection is failing"),
    REPORT("Weekly report"),
    TEST("A test");

    private final String title;

    Kind(String title) {
      this.title = title;
    }

    public String title() {
      return title;
    }

    public String key() {
      return name().toLowerCase(Locale.ROOT);
    }

    public boolean isAnomaly() {
      return compareTo(BUDGET) < 0;
    }
  }

  /** One about no jobs in particular. */
  public static Alert plain(
      Instant at,
      Kind kind,
      String key,
      String headline,
      List<String> details,
      @Nullable String step,
      String path) {
    return new Alert(
        at,
        kind,
        kind.key(),
        List.of(key),
        null,
        headline,
        details,
        step,
        path,
        Set.of(),
        Set.of());
  }

  public Alert to(Set<String> names) {
    return new Alert(
        at, kind, subject, keys, culprit, headline, details, containment, path, teams, names);
  }

  public Alert withDetail(String detail) {
    return new Alert(
        at,
        kind,
        subject,
        keys,
        culprit,
        headline,
        Stream.concat(details.stream(), Stream.of(detail)).toList(),
        containment,
        path,
        teams,
        channels);
  }

  public String text() {
    return Stream.of(Stream.of(headline), details.stream(), Stream.ofNullable(containment))
        .flatMap(Function.identity())
        .collect(Collectors.joining("\n"));
  }

  /**
   * Of alerts that go out together, those with one culprit become one, and a budget gives only its
   * highest threshold.
   */
  public static List<Alert> join(List<Alert> together) {
    Map<String, Alert> highest = new LinkedHashMap<>();
    for (Alert alert : together) {
      String scope =
          alert.kind.isAnomaly()
              ? alert.keys.get(0)
              : alert.keys.get(0).substring(0, alert.keys.get(0).lastIndexOf('|') + 1);
      highest.merge(
          scope,
          alert,
          (earlier, later) ->
              later.kind.compareTo(earlier.kind) <= 0
                  ? later.and(earlier, earlier.kind != later.kind)
                  : earlier.and(later, true));
    }
    Map<String, Alert> byCulprit = new LinkedHashMap<>();
    highest.values().stream()
        .sorted(Comparator.comparing(Alert::kind))
        .forEach(
            alert ->
                byCulprit.merge(
                    requireNonNullElse(alert.culprit, alert.keys.get(0)),
                    alert,
                    (lead, other) -> lead.and(other, true)));
    return byCulprit.values().stream().sorted(Comparator.comparing(Alert::at)).toList();
  }

  private Alert and(Alert other, boolean mention) {
    return new Alert(
        at,
        kind,
        subject,
        Stream.concat(keys.stream(), other.keys.stream()).toList(),
        culprit,
        headline,
        mention
            ? Stream.concat(details.stream(), Stream.of("Also: " + other.headline)).toList()
            : details,
        containment,
        path,
        Set.copyOf(Sets.union(teams, other.teams)),
        Set.copyOf(Sets.union(channels, other.channels)));
  }
}
