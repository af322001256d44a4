package dev.querytab.answers;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.querytab.answers.Table.Display;
import dev.querytab.check.Verdict;
import dev.querytab.ledger.Formats;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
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
      @Nullable String fix) {}

  private CheckAnswer() {}

  public static List<Line> lines(Verdict verdict) {
    Stream<Line> remarks =
        verdict.remarks().stream()
            .map(
                remark ->
                    new Line(
                        verdict.name(),
                        remark.rule().id(),
                        remark.line(),
                        remark.message(),
                        remark.rule().effect().name().toLowerCase(Locale.ROOT),
                        remark.rule().fix()));
    return Stream.concat(
            Stream.ofNullable(verdict.problem())
                .map(
                    problem ->
                        new Line(
                            verdict.name(),
                            Verdict.UNCHECKED,
                            problem.line(),
                            "It does not parse as GoogleSQL: " + problem.message(),
                            null,
                            null)),
            remarks)
        .toList();
  }

  public static Answer of(List<Verdict> verdicts, Formats formats) {
    Table table =
        new Table.Of<Line>()
            .add("file", "File", Display.TEXT, Line::file)
            .add("line", "Line", Display.COUNT, Line::line)
            .add("rule", "Rule", Display.TEXT, Line::rule)
            .add("message", "Message", Display.TEXT, Line::message)
            .add("effect", null, Display.TEXT, Line::effect)
            .add("fix", null, Display.TEXT, Line::fix)
            .from(verdicts.stream().flatMap(verdict -> lines(verdict).stream()).toList());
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
    long unparsed = verdicts.stream().filter(verdict -> verdict.problem() != null).count();
    return new Answer(
        Formats.count(
                verdicts.stream().mapToLong(verdict -> verdict.remarks().size()).sum(), "finding")
            + " in "
            + Formats.count(verdicts.size(), "file")
            + (unparsed == 0 ? "" : "; could not check " + Formats.count(unparsed)),
        json,
        table,
        notes);
  }
}
