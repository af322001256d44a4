package dev.querytab.config;

import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.input.InputException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.TemporalAdjusters;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How email is sent, and who gets the weekly one. Without a mail server, smtp is null. */
public record EmailSettings(
    @Nullable Smtp smtp, DayOfWeek day, LocalTime time, List<Audience> audiences) {
  /** How the connection is protected. STARTTLS is required, never just tried. */
  public enum Security {
    STARTTLS,
    TLS,
    NONE
  }

  public record Smtp(
      String host,
      int port,
      Security security,
      String from,
      @Nullable String username,
      @Nullable Secret password) {}

  /** Who gets one weekly email, about which jobs. The name is empty if it is about all. */
  public record Audience(String name, List<String> to, List<Condition> conditions) {}

  /** The latest day for the weekly email, which covers the seven days before it. */
  public LocalDate lastDayUpTo(LocalDate today) {
    return today.with(TemporalAdjusters.previousOrSame(day));
  }

  static EmailSettings read(ConfigSection root) {
    ConfigSection report = root.section("report");
    List<Audience> audiences = new ArrayList<>();
    audiences.add(new Audience("", report.values("to", ValueParsers::address), List.of()));
    for (ConfigSection section : report.sections("teams", "team")) {
      String team = section.required("team", ValueParsers::text);
      List<Condition> where = section.values("where", Condition::parse);
      List<String> to = section.values("to", ValueParsers::address);
      if (to.isEmpty() || audiences.stream().anyMatch(other -> other.name().equals(team))) {
        throw section.invalid("to", "each team needs one entry, with its recipients");
      }
      Condition ofTeam = new Condition(Dimension.Kind.TEAM.dimension(), team);
      audiences.add(new Audience(team, to, where.isEmpty() ? List.of(ofTeam) : where));
    }
    return new EmailSettings(
        smtp(root.section("smtp")),
        report.value("day", ValueParsers.oneOf(DayOfWeek.class)).orElse(DayOfWeek.MONDAY),
        report.value("time", EmailSettings::time).orElse(LocalTime.of(8, 0)),
        audiences);
  }

  private static @Nullable Smtp smtp(ConfigSection smtp) {
    Optional<String> host = smtp.value("host", String::strip);
    Security security =
        smtp.value("security", ValueParsers.oneOf(Security.class)).orElse(Security.STARTTLS);
    int port =
        smtp.value("port", ValueParsers.whole(1, 65_535))
            .orElse(security == Security.TLS ? 465 : 587);
    Optional<String> from = smtp.value("from", ValueParsers::address);
    Optional<String> username = smtp.value("username", ValueParsers::text);
    Optional<Secret> password = smtp.value("password", Secret::new);
    if (host.isPresent() != from.isPresent() || (host.isEmpty() && username.isPresent())) {
      throw smtp.invalid(host.isEmpty() ? "host" : "from", "is missing");
    }
    if (username.isPresent() != password.isPresent()) {
      throw smtp.invalid(username.isEmpty() ? "username" : "password", "is missing");
    }
    if (host.isEmpty()) {
      return null;
    }
    return new Smtp(
        host.get(),
        port,
        security,
        from.orElseThrow(),
        username.orElse(null),
        password.orElse(null));
  }

  private static LocalTime time(String text) {
    try {
      return LocalTime.parse(text.strip(), DateTimeFormatter.ofPattern("H:mm", Locale.ROOT));
    } catch (DateTimeParseException e) {
      throw new InputException("\"" + text + "\" is not a time of day such as 08:00", e);
    }
  }
}
