package dev.querytab.savings.rules;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.FormatMethod;
import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.analysis.spend.Amounts;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.evidence.RuleInputs;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Builds a {@link Finding}. Evidence, arithmetic, assumptions and risks add up over calls. */
final class FindingBuilder {
  private final FindingSubject subject;
  private final String title;
  private final List<SavingClaim> claims = new ArrayList<>();
  private final List<String> arithmetic = new ArrayList<>();
  private final List<String> assumptions = new ArrayList<>();
  private final List<String> evidence = new ArrayList<>();
  private final List<RecurringWork> affected = new ArrayList<>();
  private final List<String> tables = new ArrayList<>();
  private int otherQueries;
  private @Nullable BigDecimal atStake;
  private @Nullable WatchedSpend watched;
  private @Nullable Premise premise;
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
    return new FindingBuilder(FindingSubject.of(work), title).affecting(List.of(work));
  }

  static FindingBuilder aboutTable(String table, String title) {
    return about(FindingSubject.Kind.TABLE, table, title);
  }

  static FindingBuilder about(FindingSubject.Kind kind, String name, String title) {
    return new FindingBuilder(FindingSubject.named(kind, name, name), title);
  }

  /** The work decides the finding's owner and, by default, its watched spend. */
  FindingBuilder affecting(Collection<RecurringWork> work) {
    affected.addAll(work);
    return this;
  }

  FindingBuilder onTables(Collection<String> names) {
    tables.addAll(names);
    return this;
  }

  FindingBuilder watching(WatchedSpend.Kind kind, Collection<String> keys) {
    watched = new WatchedSpend(kind, new TreeSet<>(keys));
    return this;
  }

  /** For a finding whose fix cannot be seen in any spend. */
  FindingBuilder watchingNothing() {
    return watching(WatchedSpend.Kind.COMPUTE, List.of());
  }

  FindingBuilder restingOn(Premise taken) {
    premise = taken;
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

  FindingBuilder arithmetic(String line) {
    arithmetic.add(line);
    return this;
  }

  @FormatMethod
  FindingBuilder arithmetic(String format, @Nullable Object... values) {
    return arithmetic(String.format(format, values));
  }

  FindingBuilder noSavingBecause(String reason) {
    return arithmetic("No saving is given, because " + reason);
  }

  FindingBuilder assuming(String assumption) {
    assumptions.add(assumption);
    return this;
  }

  FindingBuilder because(String fact) {
    evidence.add(fact);
    return this;
  }

  @FormatMethod
  FindingBuilder because(String format, @Nullable Object... values) {
    return because(String.format(format, values));
  }

  FindingBuilder fix(String words) {
    change = words;
    return this;
  }

  /** The statement must be safe to run as it is. SQL with blanks to fill in goes in the words. */
  FindingBuilder fix(String words, @Nullable String toCopy) {
    statement = toCopy;
    return fix(words);
  }

  /** Where there are hazards, they are given in place of the statement. */
  FindingBuilder fixUnless(List<String> hazards, String words, String toCopy) {
    return hazards.isEmpty()
        ? fix(words, toCopy)
        : fix(words + "\nNo statement is offered. " + String.join(" ", hazards));
  }

  FindingBuilder risk(String whatCouldGoWrong) {
    risk = (risk + " " + whatCouldGoWrong).strip();
    return this;
  }

  /** Takes in the same rule's finding on another query of the same workload. */
  void include(FindingBuilder other) {
    claims.addAll(other.claims);
    affected.addAll(other.affected);
    tables.addAll(other.tables);
    assumptions.addAll(other.assumptions);
    atStake = Amounts.addKnown(atStake, other.atStake);
    if (++otherQueries > SharedPhrases.MAX_LISTED) {
      return;
    }
    String which = "Query " + other.subject.query() + ": ";
    evidence.add(which + other.title + ". " + String.join(" ", other.evidence));
    other.arithmetic.forEach(line -> arithmetic.add(which + line));
    change += change.contains(other.change) ? "" : "\n" + which + other.change;
    if (other.statement != null) {
      statement =
          statement == null
              ? other.statement
              : statement + (statement.endsWith(";") ? "" : "\n;") + "\n\n" + other.statement;
    }
  }

  FindingSubject subject() {
    return subject;
  }

  List<String> tables() {
    return tables;
  }

  @Nullable BigDecimal saving() {
    return Amounts.sumOrNull(claims, SavingClaim::amount);
  }

  @Nullable BigDecimal atStake() {
    return atStake;
  }

  boolean isOutsideProduction() {
    return !affected.isEmpty() && affected.stream().allMatch(RecurringWork::outsideProduction);
  }

  /** For ranking the findings that have no figure. */
  double roughCostOfWork() {
    return RecurringWork.roughMonthlySum(affected);
  }

  Finding build(String rule, RuleInputs inputs) {
    if (!claims.isEmpty()
        && affected.stream().anyMatch(work -> work.runRate().days() != RunRate.MONTH)) {
      assumptions.add("The work goes on at its recent pace.");
    }
    if (affected.stream().anyMatch(work -> work.runRate().incidents() > 0)) {
      assumptions.add(
          "The days on which the work cost far more than usual were an incident, and are left out.");
    }
    if (!claims.isEmpty()
        && watched == null
        && affected.stream().anyMatch(RecurringWork::usesReservation)) {
      assumptions.add(
          "Slot time freed in a reservation saves money only where slots autoscale, or the baseline is then lowered.");
    }
    if (otherQueries > SharedPhrases.MAX_LISTED) {
      arithmetic.add(
          "The figures include %s not listed here."
              .formatted(Formats.count(otherQueries - SharedPhrases.MAX_LISTED, "more query")));
    }
    if (watched == null) {
      watching(WatchedSpend.Kind.COMPUTE, affected.stream().map(RecurringWork::key).toList());
    }
    FindingOwnership ownership = FindingOwnership.of(inputs, subject, affected, tables);
    return new Finding(
        rule,
        subject,
        otherQueries == 0
            ? title
            : title + " (and " + Formats.count(otherQueries) + " more of its queries)",
        List.copyOf(claims),
        atStake,
        List.copyOf(arithmetic),
        assumptions.stream().distinct().toList(),
        List.copyOf(evidence),
        change,
        statement,
        risk,
        ownership.owner(),
        ownership.team(),
        requireNonNull(watched),
        premise,
        ownership.about());
  }
}
