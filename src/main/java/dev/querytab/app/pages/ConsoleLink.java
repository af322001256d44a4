package dev.querytab.app.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Joiner;
import com.google.common.collect.Streams;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads what a link to the BigQuery console is about. */
final class ConsoleLink {
  private static final Pattern CONSOLE =
      Pattern.compile("(?i)(https?://)?console\\.cloud\\.google\\.com/bigquery\\S*");
  private static final Pattern PARAMETER = Pattern.compile("[?&](\\w+)=([^&#]*)");

  /**
   * One of the open tabs, which the parameter ws lists: a job (1m3), a table (4m3) or a dataset
   * (3m2).
   */
  private static final Pattern TAB =
      Pattern.compile("!(1m3|4m3|3m2)!1s([^!]+)!2s([^!]+)(?:!3s([^!]+))?");

  private ConsoleLink() {}

  /** The job's id, or the name of the table or dataset; empty for any other text. */
  static Optional<String> subject(String text) {
    if (!CONSOLE.matcher(text).matches()) {
      return Optional.empty();
    }
    Map<String, String> parameters = new HashMap<>();
    PARAMETER
        .matcher(text)
        .results()
        .forEach(found -> parameters.put(found.group(1), decode(found.group(2))));
    String job = parameters.get("j");
    if (job != null) {
      return Optional.of(job.substring(job.lastIndexOf(':') + 1)).filter(id -> !id.isEmpty());
    }
    if (parameters.containsKey("d")) {
      return Optional.of(dotted(parameters.get("p"), parameters.get("d"), parameters.get("t")));
    }
    return Streams.findLast(TAB.matcher(parameters.getOrDefault("ws", "")).results())
        .map(
            tab ->
                tab.group(1).equals("1m3")
                    ? tab.group(3)
                    : dotted(tab.group(2), tab.group(3), tab.group(4)));
  }

  private static String dotted(
      @Nullable String project, @Nullable String dataset, @Nullable String table) {
    return Joiner.on('.').skipNulls().join(project, dataset, table);
  }

  private static String decode(String value) {
    try {
      return URLDecoder.decode(value, UTF_8);
    } catch (IllegalArgumentException cutShort) {
      return value;
    }
  }
}
