package dev.querytab.app.pages;

import dev.querytab.analysis.usage.Memo;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.FilterRequest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Gives a team, a tool or any other value the same colour on every page. The costliest values of
 * the default period, unfiltered, own a colour each. Another value takes the one that its key
 * suggests, or the next that is free on its chart.
 */
final class SeriesColours {
  /** As many as style.css has. */
  static final int COUNT = 10;

  /** For "All others". */
  static final int GREY = -1;

  /** For the jobs that have no value. */
  static final int DARK_GREY = -2;

  private static final Memo<List<String>> OWNERS = new Memo<>(Memo.Lifetime.UNTIL_NEW_FACTS, 32);

  private SeriesColours() {}

  static List<Integer> of(ReadSession session, Dimension dimension, List<@Nullable String> keys) {
    return assign(OWNERS.get(session, dimension, () -> costliest(session, dimension)), keys);
  }

  /** There must be no more keys than colours. */
  static List<Integer> assign(List<String> owners, List<@Nullable String> keys) {
    Set<Integer> taken =
        keys.stream()
            .filter(Objects::nonNull)
            .map(owners::indexOf)
            .collect(Collectors.toCollection(HashSet::new));
    List<Integer> colours = new ArrayList<>();
    for (String key : keys) {
      if (key == null) {
        colours.add(DARK_GREY);
      } else if (owners.contains(key)) {
        colours.add(owners.indexOf(key));
      } else {
        int colour = Math.floorMod(key.hashCode(), COUNT);
        while (!taken.add(colour)) {
          colour = (colour + 1) % COUNT;
        }
        colours.add(colour);
      }
    }
    return colours;
  }

  /** Its name in style.css. */
  static String variable(int colour) {
    return "series-" + (colour == GREY ? "rest" : colour == DARK_GREY ? "none" : colour);
  }

  private static List<String> costliest(ReadSession session, Dimension dimension) {
    FilterRequest usual =
        new FilterRequest(
            null, null, FilterRequest.DEFAULT_DAYS, session.settings().zone(), List.of());
    return session.select(session.resolveWithoutToday(usual)).by(dimension, COUNT).stream()
        .map(Usage.Row::key)
        .filter(Objects::nonNull)
        .limit(COUNT)
        .toList();
  }
}
