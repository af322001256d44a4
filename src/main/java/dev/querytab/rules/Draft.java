package dev.querytab.rules;

import static java.util.Objects.requireNonNullElseGet;

import dev.querytab.evidence.Evidence;
import dev.querytab.evidence.Pace;
import dev.querytab.evidence.Work;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A finding as a rule puts it together. */
final class Draft {
  private final Subject subject;
  private final String title;
  private final List<Claim> claims = new ArrayList<>();
  private final List<String> arithmetic = new ArrayList<>();
  private final List<String> assumptions = new ArrayList<>();
  private final List<String> evidence = new ArrayList<>();
  private final List<Work> works = new ArrayList<>();
  private final List<String> tables = new ArrayList<>();
  private @Nullable BigDecimal atStake;
  private @Nullable Meter meter;
  private String change = "";
  private @Nullable String statement;
  private String risk = "";

  Draft(Subject subject, String title) {
    this.subject = subject;
    this.title = title;
    if (subject.kind() == Subject.Kind.TABLE) {
      tables.add(subject.key());
    }
  }

  static Draft about(Work work, String title) {
    return new Draft(Subject.of(work), title).touching(List.of(work));
  }

  static Draft aboutTable(String table, String title) {
    return new Draft(Subject.named(Subject.Kind.TABLE, table), title);
  }

  /** Its cost is what is at stake, and what is watched, unless the rule says otherwise. */
  Draft touching(Collection<Work> touched) {
    works.addAll(touched);
    return this;
  }

  Draft onTables(Collection<String> names) {
    tables.addAll(names);
    return this;
  }

  /** Watches what these tables or datasets cost to store. */
  Draft stored(Collection<String> names) {
    return metered(new Meter(Meter.Kind.STORAGE, new TreeSet<>(names)));
  }

  Draft metered(Meter watched) {
    meter = watched;
    return this;
  }

  Draft atStake(@Nullable BigDecimal monthly) {
    atStake = monthly;
    return this;
  }

  Draft saves(Claim claim) {
    claims.add(claim);
    return this;
  }

  Draft sum(String line) {
    arithmetic.add(line);
    return this;
  }

  Draft assuming(String assumption) {
    assumptions.add(assumption);
    return this;
  }

  Draft because(String fact) {
    evidence.add(fact);
    return this;
  }

  /** The statement must be SQL that is safe to run as it stands. A pattern goes in the words. */
  Draft fix(String words, @Nullable String toCopy) {
    change = words;
    statement = toCopy;
    return this;
  }

  /** Where there are hazards, they are given in place of the statement. */
  Draft fixUnless(List<String> hazards, String words, String toCopy) {
    return hazards.isEmpty()
        ? fix(words, toCopy)
        : fix(words + "\nNo statement is offered. " + String.join(" ", hazards), null);
  }

  Draft risk(String whatCouldGoWrong) {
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
    return works.stream().mapToDouble(Work::roughMonthly).sum();
  }

  Finding finish(String rule, Evidence facts) {
    if (!claims.isEmpty() && works.stream().anyMatch(work -> work.pace().days() != Pace.MONTH)) {
      assumptions.add("The work goes on at its recent pace.");
    }
    if (works.stream().anyMatch(work -> work.pace().incidents() > 0)) {
      assumptions.add(
          "The days on which the work cost far more than usual were an incident, and are left out.");
    }
    if (!claims.isEmpty()
        && meter == null
        && works.stream().anyMatch(work -> work.runs(Work.RESERVED) > 0)) {
      assumptions.add(
          "Slot time freed in a reservation saves money only where slots autoscale, or the baseline is then lowered.");
    }
    Ownership ownership = Ownership.of(facts, subject, works, tables);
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
                new Meter(
                    Meter.Kind.COMPUTE,
                    works.stream().map(Work::key).collect(Collectors.toCollection(TreeSet::new)))),
        ownership.about());
  }
}
