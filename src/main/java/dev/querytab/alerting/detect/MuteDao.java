package dev.querytab.alerting.detect;

import java.time.Instant;
import java.util.List;
import org.jdbi.v3.sqlobject.statement.SqlQuery;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;

/** The mutes table. Expired mutes stay, so that a replay leaves out what was muted at the time. */
interface MuteDao {
  @SqlQuery("SELECT subject, from_at AS \"from\", until_at AS until FROM mutes ORDER BY until_at")
  List<Mutes.Mute> all();

  @SqlUpdate("INSERT INTO mutes VALUES (:subject, :from, :until)")
  void add(String subject, Instant from, Instant until);

  @SqlUpdate("UPDATE mutes SET until_at = :now WHERE subject = :subject AND until_at > :now")
  void end(String subject, Instant now);

  @SqlUpdate("UPDATE mutes SET subject = :renamed WHERE subject = :subject")
  void rename(String subject, String renamed);
}
