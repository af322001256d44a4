package dev.querytab.rules;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.evidence.Evidence;
import dev.querytab.evidence.QueryText;
import dev.querytab.evidence.Work;
import dev.querytab.lint.Remark;
import dev.querytab.lint.SqlRule;
import dev.querytab.price.Pricing;
import dev.querytab.usage.Profile;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** One of the SQL rules, run over the queries that cost enough to matter. */
public record SqlFault(SqlRule rule) implements Rule {
  static final String NO_MONEY =
      "It saves slot time, for which on-demand queries are not billed. They get faster, not cheaper.";

  @Override
  public String id() {
    return rule.id();
  }

  @Override
  public String title() {
    return rule.title();
  }

  @Override
  public void check(Inquiry inquiry) {
    Evidence evidence = inquiry.evidence();
    if (evidence.texts().isEmpty()) {
      inquiry.couldNotCheck("there is no query text");
    } else if (rule.needsLayouts() && evidence.catalog().layouts().isEmpty()) {
      inquiry.couldNotCheck("there is no COLUMNS data on how tables are partitioned");
    }
    if (evidence.works().stream().anyMatch(work -> work.keepsHaving(Work.UNPRICED))) {
      inquiry.couldNotCheck(Evidence.UNPRICED);
    }
    for (Work work : evidence.costly()) {
      if (rule.needsLayouts() && !evidence.catalog().layouts().isEmpty()) {
        work.tablesRead().stream()
            .filter(table -> requireNonNullElse(evidence.size(table), 0L) >= Pricing.GIB)
            .filter(table -> !evidence.catalog().layouts().containsKey(table))
            .forEach(table -> inquiry.couldNotCheck(table, Phrases.NO_LAYOUT));
      }
      QueryText text = evidence.texts().get(work.key());
      List<Remark> remarks =
          text == null
              ? List.of()
              : text.remarks().stream().filter(remark -> remark.rule().id().equals(id())).toList();
      // What ran once is past mending.
      if (!remarks.isEmpty() && work.runs(Work.EXECUTED) > 1 && !isMeant(work)) {
        inquiry.found(draft(inquiry, work, remarks));
      }
    }
  }

  /** A job that fills a table wants every column, and one that rebuilds it every partition. */
  private boolean isMeant(Work work) {
    return !work.tablesWritten().isEmpty()
        && work.is("SELECT", "CREATE_TABLE_AS_SELECT")
        && Set.of("select-star", "missing-partition-filter").contains(id());
  }

  private Draft draft(Inquiry inquiry, Work work, List<Remark> remarks) {
    Draft draft =
        Draft.about(work, work.name() + ": " + rule.title())
            .fix(rule.fix(), null)
            .risk(rule.risk());
    remarks.stream()
        .limit(Phrases.LISTED)
        .forEach(remark -> draft.because("Line " + remark.line() + ": " + remark.message()));
    boolean reserved = work.runs(Work.RESERVED) > 0;
    return switch (rule.effect()) {
      case RESULT -> draft.sum(worth(rule));
      case SLOTS -> reserved ? atStake(inquiry, draft, work, Work.RESERVED) : draft.sum(NO_MONEY);
      case BYTES -> atStake(inquiry, draft, work, Work.ALL);
    };
  }

  private static Draft atStake(Inquiry inquiry, Draft draft, Work work, Predicate<Profile> which) {
    if (!work.pace().recurring()) {
      return draft.sum(Phrases.tooRare(inquiry, work, which));
    }
    return draft
        .atStake(work.monthly(which))
        .sum(
            "The query cost "
                + inquiry.spent(work, which)
                + ". How much of that the change removes cannot be told from its text; ./querytab check prices the new version with a dry run.");
  }

  /** What following the rule is worth, in a sentence. */
  public static String worth(SqlRule rule) {
    return switch (rule.effect()) {
      case BYTES -> "It lowers the bytes billed.";
      case SLOTS -> NO_MONEY;
      case RESULT -> "This is about the result, not the cost.";
    };
  }
}
