package dev.querytab.app.demo;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One statement, or without SQL a load, with what BigQuery would report of it.
 *
 * @param gib what it bills while its tables have their usual sizes
 */
record Step(
    @Nullable String sql,
    @Nullable String type,
    List<String> reads,
    @Nullable String writes,
    double gib,
    boolean cacheable) {
  private static final Pattern TABLE = Pattern.compile("`(acme-[^`]+)`|USING (temp_\\w+)");
  private static final Pattern UNCACHEABLE = Pattern.compile("(?i)CURRENT_|TEMP FUNCTION|\\*`");
  private static final Pattern VERB =
      Pattern.compile("(?i)(CREATE) (?:OR REPLACE |TEMP )(TABLE|MODEL)|MERGE|UPDATE|DROP|CALL");

  static Step load(String table) {
    return new Step(null, null, List.of(), table, 0, false);
  }

  /** Takes the type and the tables from the text, so that they agree with it. */
  static Step of(String sql, double gib) {
    List<String> tables =
        new ArrayList<>(
            TABLE
                .matcher(sql.replace("`.`", "."))
                .results()
                .map(
                    name ->
                        requireNonNullElse(
                            name.group(1), "acme-dwh._script5f0c2e." + name.group(2)))
                .toList());
    Matcher verb = VERB.matcher(sql);
    String type =
        !verb.lookingAt()
            ? "SELECT"
            : switch (Ascii.toUpperCase(requireNonNullElse(verb.group(2), verb.group()))) {
              case "TABLE" -> "CREATE_TABLE_AS_SELECT";
              case "MODEL" -> "CREATE_MODEL";
              case "DROP" -> "DROP_TABLE";
              default -> Ascii.toUpperCase(verb.group());
            };
    String writes = null;
    if (!Set.of("SELECT", "CALL").contains(type) && !sql.startsWith("CREATE TEMP")) {
      writes = type.contains("_") ? tables.remove(0) : tables.get(0);
    }
    boolean cacheable = type.equals("SELECT") && !UNCACHEABLE.matcher(sql).find();
    return new Step(sql.strip(), type, tables.stream().distinct().toList(), writes, gib, cacheable);
  }

  /** For the tables that the text does not name. */
  Step with(List<String> actualReads, @Nullable String destination) {
    return actualReads.isEmpty() && destination == null
        ? this
        : new Step(sql, type, actualReads.isEmpty() ? reads : actualReads, destination, gib, false);
  }

  /** Fills a pattern of a query with some of a table's columns, and a period to read. */
  static Step question(String pattern, String name, Table table, Random random, LocalDate day) {
    List<String> dimensions = new ArrayList<>(table.columnsOf("STRING"));
    Collections.shuffle(dimensions, random);
    int days = Placeholders.pick(random, List.of(30, 90, 90, 180, 365));
    Map<String, String> values =
        ImmutableMap.of(
            "table", name,
            "alias", table.name(),
            "first-day", day.minusDays(days).toString(),
            "key", table.columns().get(0),
            "time", table.time(),
            "days", String.valueOf(days),
            "dimension", dimensions.get(0),
            "other-dimension", dimensions.get(dimensions.size() - 1),
            "measure", Placeholders.pick(random, table.columnsOf("NUMERIC")),
            "word",
                Placeholders.pick(
                    random,
                    List.of("total", "value", "amount", "val", "metric", "x", "result", "v")));
    double rows = table.partition() == null ? 1 : (double) days / Table.AGE_DAYS;
    double gib = table.gib() * rows * Math.min(1, 4.5 / table.columns().size());
    return of(new Placeholders(random, day, values).fill(pattern), gib);
  }
}
