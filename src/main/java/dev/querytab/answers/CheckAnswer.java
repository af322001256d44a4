package dev.querytab.answers;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.querytab.answers.Table.Display;
import dev.querytab.check.Verdict;
import dev.querytab.ledger.Formats;
import dev.querytab.lint.Remark;
import dev.querytab.lint.Review;
import dev.querytab.lint.SqlRule;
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
  public static List<Line> lines(Verdict verdict, Predicate<SqlRule> inFull) {
    List<Line> lines = new ArrayList<>();
    Review.Problem problem = verdict.problem();
    if (problem != null) {
      lines.add(
          new Line(
              verdict.name(),
              Verdict.UNCHECKED,
              problem.line(),
              problem.message(),
              null,
              null,
              false));
    }
    for (Verdict.Finding finding : verdict.findings()) {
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

  public static Answer of(List<Verdict> verdicts, Predicate<SqlRule> inFull, Formats formats) {
    List<Line> lines =
        verdicts.stream().flatMap(verdict -> lines(verdict, inFull).stream()).toList();
    Table table =
        new Table.Of<Line>()
            .add("file", "File", Display.TEXT, Line::file)
            .add("line", "Line", Display.COUNT, Line::line)
            .add("rule", "Rule", Display.TEXT, Line::rule)
            .add("message", "Message", Display.TEXT, Line::message)
            .add("effect", null, Display.TEXT, Line::effect)
            .add("fix", null, Display.TEXT, Line::fix)
            .add("minor", null, Display.TEXT, Line::minor)
            .from(lines);
    Table files =
        new Table.Of<Verdict>()
            .add("file", null, Display.TEXT, Verdict::name)
            .add("fingerprint", null, Display.TEXT, Verdict::fingerprint)
            .add("parsed", null, Display.TEXT, verdict -> verdict.problem() == null)
            .add(
                "bytes",
                null,
                Display.BYTES,
                verdict -> verdict.dryRun() == null ? null : verdict.dryRun().bytes())
            .add("cost", null, Display.MONEY, Verdict::cost)
            .add(
                "monthly_runs",
                null,
                Display.COUNT,
                verdict -> verdict.history() == null ? null : verdict.history().runs())
            .add("monthly_cost", null, Display.MONEY, Verdict::monthlyCost)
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
      notes.add(Verdict.layoutsMissing(withoutLayout));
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
