package dev.querytab.usage;

import com.google.common.base.Suppliers;
import dev.querytab.config.Settings;
import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.Filter;
import dev.querytab.ledger.FilterRequest;
import dev.querytab.ledger.Period;
import dev.querytab.price.BillingFacts;
import dev.querytab.price.Certainty;
import dev.querytab.price.Pricing;
import dev.querytab.price.Rate;
import dev.querytab.store.Span;
import dev.querytab.store.Spans;
import dev.querytab.store.Sql;
import dev.querytab.store.StoreException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.duckdb.DuckDBAppender;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.SqlStatement;
import org.jdbi.v3.core.statement.Update;
import org.jspecify.annotations.Nullable;

/** One consistent look at the store. Not for sharing between threads. */
public final class Reading {
  private final Handle handle;
  private final Settings settings;
  private final Supplier<Map<Integer, Rate>> rates = Suppliers.memoize(this::priceClasses);
  private final Supplier<Instant> newest = Suppliers.memoize(this::findNewest);

  private final Supplier<List<Span>> spans = Suppliers.memoize(() -> Spans.all(handle()));

  Reading(Handle handle, Settings settings) {
    this.handle = handle;
    this.settings = settings;
  }

  public Handle handle() {
    return handle;
  }

  public Settings settings() {
    return settings;
  }

  public Pricing pricing() {
    return settings.pricing();
  }

  public Query query(String file) {
    return handle.createQuery(Sql.file(file));
  }

  /** A statement that reads the priced jobs of a filter as {@code <usage>}. */
  public Query query(String file, Filter filter) {
    return query(file, filter, null);
  }

  /** As above, with each job's value in a dimension in the column "key". */
  public Query query(String file, Filter filter, @Nullable Dimension by) {
    return withUsage(query(file), filter, by);
  }

  /** For a statement that fills a temporary table from {@code <usage>}. */
  public Update update(String file, Filter filter) {
    return withUsage(handle.createUpdate(Sql.file(file)), filter, null);
  }

  private <S extends SqlStatement<S>> S withUsage(
      S statement, Filter filter, @Nullable Dimension by) {
    rates();
    new UsageSql(statement, settings.attribution()).define(filter, by);
    return statement;
  }

  /** Under no filter. */
  public Set<LocalDate> daysWithJobs(Period period) {
    return query("usage/days-with-jobs")
        .bind("start", period.start())
        .bind("end", period.end())
        .mapTo(long.class)
        .map(micros -> period.dayOf(Sql.instant(micros)))
        .set();
  }

  /** By billing class. Also fills the table "rates", through which SQL prices jobs. */
  public Map<Integer, Rate> rates() {
    return rates.get();
  }

  /** When the newest finished job ended, or now if there is none. */
  public Instant newestData() {
    return newest.get();
  }

  public List<Span> spans() {
    return spans.get();
  }

  /** A sentence for each source whose last attempt at one of these views failed. */
  public List<String> collectionFailures(String... views) {
    return query("usage/collection-failures")
        .bind("views", String.join(" ", views))
        .mapTo(String.class)
        .list();
  }

  public Filter resolve(FilterRequest request) {
    return request.resolve(newestData());
  }

  public @Nullable BigDecimal money(ResultSet row, String unitsColumn) throws SQLException {
    BigInteger units = Sql.bigNumber(row, unitsColumn);
    return units == null ? null : pricing().money(units);
  }

  private Instant findNewest() {
    return query("usage/newest")
        .mapTo(Long.class)
        .findOne()
        .map(Sql::instant)
        .orElseGet(Instant::now);
  }

  private Map<Integer, Rate> priceClasses() {
    Map<Integer, Rate> byClass = new HashMap<>();
    query("usage/billing-classes")
        .map(
            (row, context) ->
                Map.entry(
                    row.getInt("billing_class"),
                    new BillingFacts(
                        row.getString("location"),
                        row.getString("job_type"),
                        row.getString("statement_type"),
                        row.getString("reservation"),
                        row.getString("edition"),
                        row.getString("error_reason"),
                        Sql.flag(row, "cache_hit"),
                        Sql.flag(row, "any_bytes"),
                        Sql.flag(row, "any_slots"))))
        .forEach(entry -> byClass.put(entry.getKey(), pricing().rate(entry.getValue())));
    Sql.runScript(handle, "usage/rates");
    try (DuckDBAppender table = Sql.appender(handle, "rates")) {
      for (Map.Entry<Integer, Rate> entry : byClass.entrySet()) {
        Rate rate = entry.getValue();
        Certainty certainty = rate.basis().certainty();
        table.beginRow().append(entry.getKey()).append(rate.perByte()).append(rate.perSlotMs());
        table
            .append(certainty == Certainty.ESTIMATED)
            .append(certainty == Certainty.UNKNOWN)
            .endRow();
      }
      table.flush();
    } catch (SQLException e) {
      throw new StoreException("Cannot load the rates: " + e.getMessage(), e);
    }
    return byClass;
  }
}
