package dev.querytab.googlesql.lint;

import dev.querytab.googlesql.syntax.Expr;
import dev.querytab.googlesql.syntax.Statement;
import dev.querytab.model.catalog.TableLayout;
import java.util.regex.Pattern;

/**
 * Guesses from table and column names, and from a query's shape, how much a remark matters. It
 * never decides whether there is one.
 */
final class NameHeuristics {
  private static final Pattern FACT_TABLE =
      words(
          "events?|logs?|hits|sessions|clicks|impressions|page_?views|visits|requests|traces"
              + "|transactions|transfers|orders|sales|trips|messages|comments|reviews|pings"
              + "|facts?|fct|(cloud)?audit");
  private static final Pattern SMALL =
      words(
          "dim|lookup|map|mapping|config|settings|params|calendar|dates|codes|types|status|summary"
              + "|agg|stats|report|results?|tmp|temp|test|sample|example|demo|view|vw|live");
  private static final Pattern TIME =
      words("date|day|dt|ds|ts|time|timestamp|datetime|at|month|year");
  private static final Pattern SAMPLE = words("samples?|demo");
  private static final Pattern PUBLIC_PROJECT = Pattern.compile("^[^.]*-public-[^.]*\\.");

  /** Public datasets whose main tables hold tens of GiB or more. */
  private static final Pattern LARGE_PUBLIC =
      words("taxi|crypto|blockchain|wikipedia|github|stackoverflow|gsod|ghcn");

  /** Suffixes that are no dates (transfers, billing exports), and short-lived intraday tables. */
  private static final Pattern NOT_DAILY =
      Pattern.compile("^(p_|ads_|gcp_billing_export)|_intraday");

  private static final Pattern ID = words("id|uuid");

  private NameHeuristics() {}

  private static Pattern words(String choices) {
    return Pattern.compile("(?i)(?<![a-z])(" + choices + ")(?![a-z])");
  }

  /** Tables are partitioned or clustered for their size, and those that record events grow. */
  static boolean seemsLarge(Relation table, LintContext context) {
    if (table.kind != Relation.Kind.TABLE || table.filledBy != null) {
      return false;
    }
    TableLayout layout = context.layouts.of(table.name);
    return (layout != null && (layout.partitionColumn() != null || !layout.clustering().isEmpty()))
        || table.wildcard()
        || isNamedForEvents(table);
  }

  /**
   * Rates a remark on a query that previews a table's rows. Among many statements, such a query is
   * most often a step of a tutorial, which shows what the step before it did.
   */
  static Remark.Worth ofPreview(Relation table, LintContext context) {
    if (context.layouts.of(table.name) == null && PUBLIC_PROJECT.matcher(table.name).find()) {
      return isLargeAndPublic(table) && !table.block.stars.isEmpty()
          ? Remark.Worth.LIKELY
          : Remark.Worth.IF_COSTLY;
    }
    boolean alone =
        context.script.statements().stream()
            .filter(statement -> !(statement instanceof Statement.Other))
            .allMatch(table.block.result.statement::equals);

    return seemsLarge(table, context)
            && (context.layouts.of(table.name) != null || (alone && !isSample(table)))
        ? Remark.Worth.LIKELY
        : Remark.Worth.IF_COSTLY;
  }

  static boolean isLargeAndPublic(Relation table) {
    return PUBLIC_PROJECT.matcher(table.name).find()
        && !isSample(table)
        && (table.wildcard() || isNamedForEvents(table));
  }

  /** Most public datasets are small, and cost cents to read whole. */
  private static boolean isSample(Relation table) {
    return SAMPLE.matcher(table.name).find()
        || (PUBLIC_PROJECT.matcher(table.name).find() && !LARGE_PUBLIC.matcher(table.name).find());
  }

  /** Whether a wildcard seems to match many tables, each with a date for its suffix. */
  static boolean spansManyDays(Relation wildcard) {
    return !isSample(wildcard) && !NOT_DAILY.matcher(shortName(wildcard)).find();
  }

  private static String shortName(Relation table) {
    return table.name.substring(table.name.lastIndexOf('.') + 1);
  }

  static boolean isId(String column) {
    return ID.matcher(column).find();
  }

  static boolean isTime(String column) {
    return TIME.matcher(column).find();
  }

  private static boolean isNamedForEvents(Relation table) {
    return FACT_TABLE.matcher(shortName(table)).find() && !SMALL.matcher(shortName(table)).find();
  }

  /**
   * Rates a remark that a table's whole history is read. A rebuild needs all of it, and so as a
   * rule do a lookup, a window function, a step of a pipeline and a query on sample data.
   */
  static Remark.Worth ofWholeHistory(Relation table, LintContext context) {
    QueryResult result = table.block.result;
    boolean isFirst = table.block.relations.get(0) == table;
    if (context.filtersByPeriod(table) || (isFirst && result.role == QueryResult.Role.CHANGED)) {
      return Remark.Worth.LIKELY;
    }
    if (result.statement instanceof Statement.Create) {
      return Remark.Worth.UNLIKELY;
    }
    boolean adHoc =
        result.statement instanceof Statement.Read
            && !table.block.windowed
            && result.blocks.size() == 1
            && context.script.expressions().stream().noneMatch(Expr.Parameter.class::isInstance)
            && ((isFirst && result.role == QueryResult.Role.OUTPUT)
                || context.script.tables().size() == 1);
    if (!adHoc) {
      return Remark.Worth.IF_COSTLY;
    }
    return isSample(table) ? Remark.Worth.IF_MEASURED : Remark.Worth.LIKELY;
  }
}
