package dev.querytab.invoice;

import static java.util.Objects.requireNonNull;

import dev.querytab.explain.StoredDays;
import dev.querytab.invoice.Reconciliation.Item;
import dev.querytab.ledger.ChargeKind;
import dev.querytab.ledger.Filter;
import dev.querytab.ledger.Formats;
import dev.querytab.ledger.Months;
import dev.querytab.ledger.Period;
import dev.querytab.price.Terms;
import dev.querytab.storage.StorageCosts;
import dev.querytab.store.Omissions;
import dev.querytab.store.Sql;
import dev.querytab.usage.Reading;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reconciles the stored billing export, month by month. */
public final class Invoices {
  public static final String HOW_TO_GET_ONE =
      "Turn on the Cloud Billing export to BigQuery, then have Querytab collect from its table, or import a file of its rows. docs/invoice.md has the steps.";

  /** Kept by a server until BigQuery says something new. */
  private record Done(Map<YearMonth, Optional<Reconciliation>> months) {}

  private final Reading reading;
  private final Formats formats;

  public Invoices(Reading reading) {
    this.reading = reading;
    this.formats = reading.settings().formats();
  }

  /** Newest first. */
  public List<YearMonth> months() {
    return reading.query("invoice/months").mapTo(String.class).map(YearMonth::parse).list();
  }

  /** The newest that is over, or else the newest. */
  public Optional<YearMonth> usualMonth() {
    List<YearMonth> months = months();
    return months.stream()
        .filter(month -> !Months.period(month, Period.INVOICE_ZONE).end().isAfter(reach()))
        .findFirst()
        .or(() -> months.stream().findFirst());
  }

  /** The billing account that each project was last billed to. */
  public Map<String, String> accounts() {
    return reading
        .query("invoice/accounts")
        .map((row, context) -> Map.entry(row.getString("project"), row.getString("account")))
        .collectToMap(Map.Entry::getKey, Map.Entry::getValue);
  }

  /** Empty if the export has no invoice for the month. */
  public Optional<Reconciliation> of(YearMonth month) {
    return reading
        .deriveFromFacts(Done.class, unused -> new Done(new ConcurrentHashMap<>()))
        .months()
        .computeIfAbsent(month, this::reconcile);
  }

  private Instant reach() {
    return Sql.instant(reading.query("invoice/reach").mapTo(long.class).one());
  }

  private Optional<Reconciliation> reconcile(YearMonth month) {
    List<BilledLine> lines = BilledLine.about(reading, month);
    List<BilledLine> invoice =
        lines.stream().filter(line -> line.invoiceMonth().equals(month)).toList();
    if (invoice.isEmpty()) {
      return Optional.empty();
    }
    Terms terms = reading.pricing().terms();
    List<BilledLine> converted = lines.stream().flatMap(line -> line.in(terms).stream()).toList();
    boolean comparable = converted.size() == lines.size();
    Export export =
        Export.of(
            month,
            comparable ? converted : List.of(),
            reach(),
            reading.query("invoice/cut-days").mapTo(String.class).map(LocalDate::parse).set());
    Map<ChargeKind, OurCharges> ours = OurCharges.of(reading, month);

    Map<ChargeKind, Balance> kinds = new EnumMap<>(ChargeKind.class);
    List<Item> unseen = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    for (ChargeKind kind : ChargeKind.values()) {
      Balancer balancer = new Balancer(export, kind, ours.get(kind), reading.pricing());
      Balance balance = balancer.balance();
      if (balance.unpriced() > 0
          || (balance.ours() != null && balance.ours().signum() != 0)
          || invoice.stream()
              .anyMatch(
                  line ->
                      line.kind() == kind
                          && (line.cost().signum() != 0 || line.net().signum() != 0))) {
        kinds.put(
            kind,
            comparable
                ? balance
                : new Balance(
                    null,
                    balance.ours(),
                    balance.estimated(),
                    Map.of(),
                    balance.unpriced(),
                    BigDecimal.ZERO));
        balancer
            .unseen()
            .forEach((site, amount) -> unseen.add(new Item(site.name(), kind.word(), amount)));
        notes.addAll(notes(month, kind, balance, balancer.freeTierInferred()));
      }
    }
    notes.addAll(0, notes(export, invoice, comparable));
    notes.addAll(
        Omissions.INVOICE.notes(
            reading.handle(), Months.period(month, Period.INVOICE_ZONE).range()));
    notes.add("Days are Pacific, as on the invoice, and filters do not apply.");
    Balance none =
        new Balance(comparable ? BigDecimal.ZERO : null, null, false, Map.of(), 0, BigDecimal.ZERO);
    return Optional.of(
        new Reconciliation(
            month,
            kinds,
            kinds.values().stream().reduce(none, Balance::plus),
            invoice.stream()
                .collect(
                    Collectors.toMap(
                        BilledLine::currency, BilledLine::net, BigDecimal::add, TreeMap::new)),
            unmodelled(export),
            costliestFirst(unseen.stream()),
            ImpliedTerms.of(invoice),
            List.copyOf(notes)));
  }

  private static List<Item> unmodelled(Export export) {
    return costliestFirst(
        export
            .invoiced()
            .filter(line -> line.kind() == ChargeKind.OTHER && line.regular())
            .collect(
                Collectors.toMap(
                    line -> List.of(line.name(), line.service()), BilledLine::net, BigDecimal::add))
            .entrySet()
            .stream()
            .map(sku -> new Item(sku.getKey().get(0), sku.getKey().get(1), sku.getValue())));
  }

  private static List<Item> costliestFirst(Stream<Item> items) {
    return items
        .filter(item -> item.amount().signum() != 0)
        .sorted(Comparator.comparing(Item::amount).reversed().thenComparing(Item::name))
        .toList();
  }

  private List<String> notes(Export export, List<BilledLine> invoice, boolean comparable) {
    List<String> notes = new ArrayList<>();
    Terms terms = reading.pricing().terms();
    String foreign =
        invoice.stream()
            .map(BilledLine::currency)
            .filter(currency -> !currency.equals(terms.currency()))
            .distinct()
            .sorted()
            .collect(Collectors.joining(" and "));
    if (!comparable) {
      return List.of(
          "The export has lines in another currency than "
              + terms.currency()
              + " without a conversion rate, so nothing is compared. Export currency_conversion_rate, or set pricing.currency to the invoice's.");
    }
    if (invoice.stream().anyMatch(line -> BilledLine.SPARK.equals(line.feature()))) {
      notes.add(
          "Spark procedures are billed as slots, under other charges. Their jobs report bytes, and cannot be told from other calls, so our analysis has them too.");
    }
    if (!foreign.isEmpty()) {
      notes.add(
          "Google billed in "
              + foreign
              + ". Its figures are put in US dollars at each line's own rate"
              + (terms.currency().equals("USD")
                  ? "."
                  : ", and then in " + terms.currency() + " at pricing.currency-per-usd."));
    }
    Period period = Months.period(export.month(), Period.INVOICE_ZONE);
    long settled = period.days().stream().filter(export.settledDays()::contains).count();
    if (settled < period.length()) {
      notes.add(
          "The export has "
              + settled
              + " of the month's "
              + period.length()
              + " days in full, so Google's figure may not be final.");
    }
    if (invoice.stream()
        .anyMatch(
            line ->
                line.regular() && line.kind() != ChargeKind.OTHER && line.costAtList() == null)) {
      notes.add(
          "Some lines have no cost at list price, so any discount on them is among the unexplained.");
    }
    return notes;
  }

  private List<String> notes(
      YearMonth month, ChargeKind kind, Balance balance, boolean freeTierInferred) {
    List<String> notes = new ArrayList<>();
    if (balance.unpriced() > 0) {
      String noun =
          kind == ChargeKind.STORAGE ? "dataset" : kind == ChargeKind.STREAMING ? "table" : "job";
      BigDecimal room = balance.unpricedAtMost();
      notes.add(
          "Not in our figure for "
              + kind.word()
              + ": "
              + Formats.count(balance.unpriced(), noun)
              + " that could not be priced."
              + (room.signum() == 0
                  ? ""
                  : " That could be up to "
                      + formats.money(room)
                      + ", or "
                      + Formats.percent(
                          room.doubleValue()
                              / requireNonNull(balance.of(Reason.UNEXPLAINED)).doubleValue())
                      + " of what is unexplained there."));
    }
    if (balance.ours() == null) {
      if (kind != ChargeKind.OTHER) {
        notes.add("We have no figure for " + kind.word() + ", so our total is without it.");
      }
      return notes;
    }
    if (kind == ChargeKind.STORAGE) {
      Period soFar = StoredDays.soFar(reading, Months.period(month, Period.INVOICE_ZONE));
      notes.add("Our storage is " + new StorageCosts(reading).basis(Filter.all(soFar)) + ".");
    } else if (balance.estimated()) {
      notes.add(
          switch (kind) {
            case CAPACITY ->
                "Some of our capacity is an estimate. Without a reservation's history it is slot time used, a lower bound, so idle and autoscaled slots are among the unexplained; without its commitments, the baseline is at the pay-as-you-go price.";
            case STREAMING ->
                "Our streaming is by UTC day, and a lower bound where rows are under 1 KB.";
            default ->
                "Some of our analysis is an estimate: models of unknown type, or scripts without their statements.";
          });
    }
    if (freeTierInferred) {
      notes.add(
          "The free tier for "
              + kind.word()
              + " is inferred: it is what Google billed less than we count, up to the monthly allowance.");
    }
    return notes;
  }
}
