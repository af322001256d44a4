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

/** The answer of "check". */
public final class CheckAnswer {
  /** Something to say about one line of one text. */
  public record Line(
      String file,
      String rule,
      int line,
      String message,
      @Nullable String effect,
      @Nullable String fix,
      boolean minor) {}

  private CheckAnswer() {}

  /** A minor remark has a line only if its rule is one of those wanted in full. */
  public static List<Line> lines(CheckResult verdict, Predicate<SqlRule> inFull) {
    List<Line> lines = new ArrayList<>();
    SqlReview.Problem problem = verdict.problem();
    if (problem != null) {
      lines.add(
          new Line(
              verdict.name(),
              CheckResult.UNCHECKED,
              problem.line(),
              problem.message(),
              null,
              null,
              false));
    }
    for (CheckResult.Finding finding : verdict.findings()) {
      Remark remark = finding.remark();
      if (!finding.minor() || inFull.test(remark.rule())) {
        lines.add(
            new Line(
                verdict.name(),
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

  public static Answer of(List<CheckResult> verdicts, Predicate<SqlRule> inFull, Formats formats) {
    List<Line> lines =
        verdicts.stream().flatMap(verdict -> lines(verdict, inFull).stream()).toList();
    DataTable table =
        new DataTable.Of<Line>()
            .add("file", "File", Display.TEXT, Line::file)
            .add("line", "Line", Display.COUNT, Line::line)
            .add("rule", "Rule", Display.TEXT, Line::rule)
            .add("message", "Message", Display.TEXT, Line::message)
            .add("effect", null, Display.TEXT, Line::effect)
            .add("fix", null, Display.TEXT, Line::fix)
            .add("minor", null, Display.TEXT, Line::minor)
            .from(lines);
    DataTable files =
        new DataTable.Of<CheckResult>()
            .add("file", null, Display.TEXT, CheckResult::name)
            .add("fingerprint", null, Display.TEXT, CheckResult::fingerprint)
            .add("parsed", null, Display.TEXT, verdict -> verdict.problem() == null)
            .add(
                "bytes",
                null,
                Display.BYTES,
                verdict -> verdict.dryRun() == null ? null : verdict.dryRun().bytes())
            .add("cost", null, Display.MONEY, CheckResult::cost)
            .add(
                "monthly_runs",
                null,
                Display.COUNT,
                verdict -> verdict.history() == null ? null : verdict.history().runs())
            .add("monthly_cost", null, Display.MONEY, CheckResult::monthlyCost)
            .from(verdicts);
    ObjectNode json = Json.object().put("currency", formats.currency());
    json.set("rows", table.json());
    json.set("files", files.json());
    List<String> notes = new ArrayList<>();
    verdicts.forEach(
        verdict ->
            verdict
                .sentences(formats)
                .forEach(sentence -> notes.add(verdict.name() + ": " + sentence)));
    if (verdicts.stream().allMatch(verdict -> verdict.dryRun() == null)) {
      notes.add("There was no dry run, so no price. Give --project PROJECT for one.");
    }
    List<String> withoutLayout =
        verdicts.stream().flatMap(verdict -> verdict.withoutLayout().stream()).distinct().toList();
    withoutLayout.forEach(json.putArray("tables_without_layout")::add);
    if (!withoutLayout.isEmpty()) {
      notes.add(CheckResult.layoutsMissing(withoutLayout));
    }
    List<String> leftOut =
        verdicts.stream()
            .flatMap(verdict -> verdict.remarks(true).stream())
            .map(Remark::rule)
            .filter(inFull.negate())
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
    long unparsed = verdicts.stream().filter(verdict -> verdict.problem() != null).count();
    return new Answer(
        Formats.count(lines.size() - unparsed, "finding")
            + " in "
            + Formats.count(verdicts.size(), "file")
            + (unparsed == 0 ? "" : "; could not check " + Formats.count(unparsed)),
        json,
        table,
        notes);
  }
}
