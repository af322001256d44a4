package dev.querytab.app.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import java.time.LocalDate;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Fills in what stands between {@code <<} and {@code >>} in SQL, labels and job ids: one of the
 * {@code values}, something made up, or one of several choices, as in {@code <<a|b>>}.
 */
record Placeholders(Random random, LocalDate day, Map<String, String> values) {
  private static final Pattern PLACEHOLDER = Pattern.compile("<<(.*?)>>");

  String fill(String template) {
    if (!template.contains("<<")) {
      return template;
    }
    return PLACEHOLDER
        .matcher(template)
        .replaceAll(match -> Matcher.quoteReplacement(value(match.group(1))));
  }

  static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Picks the first choices the most. */
  static <T> T favour(Random random, List<T> choices) {
    return choices.get((int) (Math.pow(random.nextDouble(), 2) * choices.size()));
  }

  /** An id that a tool would have given to the thing of this name. */
  static String idOf(String name) {
    return UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).toString();
  }

  private String value(String placeholder) {
    return switch (placeholder) {
      case "week-ago" -> day.minusDays(7).toString();
      case "number" -> String.valueOf(1 + random.nextInt(9_000_000));
      case "viewer" -> String.valueOf(1 + random.nextInt(40));
      case "short-hex" -> HexFormat.of().toHexDigits(random.nextInt());
      case "hex" -> HexFormat.of().toHexDigits(random.nextLong());
      case "uuid" -> new UUID(random.nextLong(), random.nextLong()).toString();
      case "token" -> {
        byte[] bytes = new byte[21];
        random.nextBytes(bytes);
        yield Base64.getUrlEncoder().encodeToString(bytes);
      }
      default ->
          placeholder.contains("|")
              ? pick(random, Splitter.on('|').splitToList(placeholder))
              : requireNonNull(values.get(placeholder), placeholder);
    };
  }
}
