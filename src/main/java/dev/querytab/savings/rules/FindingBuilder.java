package dev.querytab.savings.rules;

import static java.util.Objects.requireNonNullElseGet;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.savings.evidence.RuleInputs;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A finding as a rule puts it together. */
final class FindingBuilder {
  private final FindingSubject subject;
  private final String title;
  private final List<SavingClaim> claims = new ArrayList<>();
  private final List<String> arithmetic = new ArrayList<>();
  private final List<String> assumptions = new ArrayList<>();
  private final List<String> evidence = new ArrayList<>();
  private final List<RecurringWork> works = new ArrayList<>();
  private final List<String> tables = new ArrayList<>();
  private @Nullable BigDecimal atStake;
  private @Nullable WatchedSpend meter;
  private String change = "";
  private @Nullable String statement;
  private String risk = "";

  FindingBuilder(FindingSubject subject, String title) {
    this.subject = subject;
    this.title = title;
    if (subject.kind() == FindingSubject.Kind.TABLE) {
      tables.add(subject.key());
    }
  }

  static FindingBuilder about(RecurringWork work, String title) {
    return new FindingBuilder(FindingSubject.of(work), title).touching(List.of(work));
  }

  static FindingBuilder aboutTable(String table, String title) {
    return new FindingBuilder(FindingSubject.named(FindingSubject.Kind.TABLE, table), title);
  }

  /** Its cost is what is at stake, and what is watched, unless the rule says otherwise. */
  FindingBuilder touching(Collection<RecurringWork> touched) {
    works.addAll(touched);
    return this;
  }

  FindingBuilder onTables(Collection<String> names) {
    tables.addAll(names);
    return this;
  }

  /** Watches what these tables or datasets cost to store. */
  FindingBuilder stored(Collection<String> names) {
    return metered(new WatchedSpend(WatchedSpend.Kind.STORAGE, new TreeSet<>(names)));
  }

  FindingBuilder metered(WatchedSpend watched) {
    meter = watched;
    return this;
  }

  FindingBuilder atStake(@Nullable BigDecimal monthly) {
    atStake = monthly;
    return this;
  }

  FindingBuilder saves(SavingClaim claim) {
    claims.add(claim);
    return this;
  }

  FindingBuilder sum(String line) {
    arithmetic.add(line);
    return this;
  }

  FindingBuilder assuming(String assumption) {
    assumptions.add(assumption);
    return this;
  }

  FindingBuilder because(String fact) {
    evidence.add(fact);
    return this;
  }

  /** The statement must be SQL that is safe to run as it stands. A pattern goes in the words. */
  FindingBuilder fix(String words, @Nullable String toCopy) {
    change = words;
    statement = toCopy;
    return this;
  }

  /** Where there are hazards, they are given in place of the statement. */
  FindingBuilder fixUnless(List<String> hazards, String words, String toCopy) {
    return hazards.isEmpty()
        ? fix(words, toCopy)
        : fix(words + "\nNo statement is offered. " + String.join(" ", hazards), null);
  }

  FindingBuilder risk(String whatCouldGoWrong) {
    risk = (risk + " " + whatCouldGoWrong).strip();
    return this;
  }

  @Nullable BigDecimal saving() {
    return Finding.sum(claims);
  }

  @Nullable BigDecimal atStake() {
    return atStake;
  }

  /** For ranking those that carry no money. */
  double touched() {
    return works.stream().mapToDouble(RecurringWork::roughMonthly).sum();
  }

  Finding finish(String rule, RuleInputs facts) {
    if (!claims.isEmpty()
        && works.stream().anyMatch(work -> work.runRate().days() != RunRate.MONTH)) {
      assumptions.add("The work goes on at its recent pace.");
    }
    if (works.stream().anyMatch(work -> work.runRate().incidents() > 0)) {
      assumptions.add(
          "The days on which the work cost far more than usual were an incident, and are left out.");
    }
    if (!claims.isEmpty()
        && meter == null
        && works.stream().anyMatch(work -> work.runs(RecurringWork.RESERVED) > 0)) {
      assumptions.add(
          "Slot time freed in a reservation saves money only where slots autoscale, or the baseline is then lowered.");
    }
    FindingOwnership ownership = FindingOwnership.of(facts, subject, works, tables);
    return new Finding(
        rule,
        subject,
        title,
        List.copyOf(claims),
        atStake,
        List.copyOf(arithmetic),
        List.copyOf(assumptions),
        List.copyOf(evidence),
        change,
        statement,
        risk,
        ownership.owner(),
        ownership.team(),
        requireNonNullElseGet(
            meter,
            () ->
                new WatchedSpend(
                    WatchedSpend.Kind.COMPUTE,
                    works.stream()
                        .map(RecurringWork::key)
                        .collect(Collectors.toCollection(TreeSet::new)))),
        ownership.about());
  }
}
