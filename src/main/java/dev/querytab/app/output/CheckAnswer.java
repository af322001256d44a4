package dev.querytab.app.output;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.querytab.app.output.DataTable.Display;
import dev.querytab.googlesql.lint.Remark;
import dev.querytab.googlesql.lint.SqlReview;
import dev.querytab.googlesql.lint.SqlRule;
import dev.querytab.model.format.Formats;
import dev.querytab.model.format.Json;
import dev.querytab.savings.check.CheckResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The output of the {@code check} command: what the SQL rules find in files, and their cost. */
public final class CheckAnswer {
  /** A rule's remark on one line of a file, or the reason why the file could not be checked. */
  public record Line(
      String file,
      String rule,
      int line,
      String message,
      @Nullable String effect,
      @Nullable String fix,
      boolean minor) {}

  private CheckAnswer() {}

  /** A minor remark is left out unless its rule passes {@code includesMinor}. */
  public static List<Line> lines(CheckResult result, Predicate<SqlRule> includesMinor) {
    List<Line> lines = new ArrayList<>();
    SqlReview.Problem problem = result.problem();
    if (problem != null) {
      String rule = CheckResult.UNCHECKED;
      lines.add(
          new Line(result.name(), rule, problem.line(), problem.message(), null, null, false));
    }
    for (CheckResult.Finding finding : result.findings()) {
      Remark remark = finding.remark();
      if (!finding.minor() || includesMinor.test(remark.rule())) {
        lines.add(
            new Line(
                result.name(),
                remark.rule().id(),
                remark.line(),
                remark.message(),
                remark.rule().effect().name().toLowerCase(Locale.ROOT),
                remark.rule().fix(),
                finding.minor()));
      }
    }
    return lines;
  }

  public static Answer of(
      List<CheckResult> results, Predicate<SqlRule> includesMinor, Formats formats) {
    List<Line> lines =
        results.stream().flatMap(result -> lines(result, includesMinor).stream()).toList();
    DataTable table =
        new DataTable.Columns<Line>()
            .add("file", "File", Display.TEXT, Line::file)
            .add("line", "Line", Display.COUNT, Line::line)
            .add("rule", "Rule", Display.TEXT, Line::rule)
            .add("message", "Message", Display.TEXT, Line::message)
            .add("effect", Line::effect)
            .add("fix", Line::fix)
            .add("minor", Line::minor)
            .from(lines);
    DataTable files =
        new DataTable.Columns<CheckResult>()
            .add("file", CheckResult::name)
            .add("fingerprint", CheckResult::fingerprint)
            .add("parsed", result -> result.problem() == null)
            .add("bytes", result -> result.dryRun() == null ? null : result.dryRun().bytes())
            .add("cost", CheckResult::cost)
            .add(
                "monthly_runs", result -> result.history() == null ? null : result.history().runs())
            .add("monthly_cost", CheckResult::monthlyCost)
            .from(results);
    ObjectNode json = Json.object().put("currency", formats.currency());
    json.set("rows", table.json());
    json.set("files", files.json());
    List<String> notes = new ArrayList<>();
    for (CheckResult result : results) {
      result.sentences(formats).forEach(sentence -> notes.add(result.name() + ": " + sentence));
    }
    if (results.stream().allMatch(result -> result.dryRun() == null)) {
      notes.add("There was no dry run, so no price. Give --project PROJECT for one.");
    }
    List<String> withoutLayout =
        results.stream().flatMap(result -> result.withoutLayout().stream()).distinct().toList();
    withoutLayout.forEach(json.putArray("tables_without_layout")::add);
    if (!withoutLayout.isEmpty()) {
      notes.add(CheckResult.layoutsMissing(withoutLayout));
    }
    List<String> leftOut =
        results.stream()
            .flatMap(result -> result.remarks(true).stream())
            .map(Remark::rule)
            .filter(includesMinor.negate())
            .map(SqlRule::id)
            .toList();
    json.put("minor_left_out", leftOut.size());
    if (!leftOut.isEmpty()) {
      notes.add(
          "Left out: %s (%s). Give --all for every remark."
              .formatted(
                  Formats.count(leftOut.size(), "minor remark"),
                  Formats.some(leftOut.stream().distinct().toList())));
    }
    long unparsed = results.stream().filter(result -> result.problem() != null).count();
    return new Answer(
        Formats.count(lines.size() - unparsed, "finding")
            + " in "
            + Formats.count(results.size(), "file")
            + (unparsed == 0 ? "" : "; could not check " + Formats.count(unparsed)),
        json,
        table,
        notes);
  }
}
