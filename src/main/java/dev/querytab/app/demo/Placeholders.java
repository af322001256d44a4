package dev.querytab.app.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in the parts of the shop's SQL, labels and job ids that differ from run to run. */
record Placeholders(Random random, LocalDate day, Instant at, String name, String user) {
  private static final Pattern PLACEHOLDER = Pattern.compile("<<(.*?)>>");

  String fill(String template) {
    if (!template.contains("<<")) {
      return template;
    }
    return PLACEHOLDER
        .matcher(template)
        .replaceAll(match -> Matcher.quoteReplacement(value(match.group(1))));
  }

  private String value(String placeholder) {
    return switch (placeholder) {
      case "name" -> name;
      case "today" -> day.toString();
      case "week-ago" -> day.minusDays(7).toString();
      case "some-day" -> day.minusDays(random.nextInt(60)).toString();
      case "shard" -> day.minusDays(1).format(DateTimeFormatter.BASIC_ISO_DATE);
      case "number" -> String.valueOf(1 + random.nextInt(90_000));
      case "viewer" -> String.valueOf(1 + random.nextInt(40));
      case "user-number" -> String.valueOf(Math.floorMod(user.hashCode(), 97));
      case "hex" -> HexFormat.of().toHexDigits(random.nextLong());
      case "uuid" -> new UUID(random.nextLong(), random.nextLong()).toString();
      case "invocation" ->
          UUID.nameUUIDFromBytes(at.truncatedTo(ChronoUnit.HOURS).toString().getBytes(UTF_8))
              .toString();
      default -> {
        List<String> choices = Splitter.on('|').splitToList(placeholder);
        yield choices.get(random.nextInt(choices.size()));
      }
    };
  }
}
