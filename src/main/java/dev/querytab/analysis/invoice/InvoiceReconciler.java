package dev.querytab.analysis.invoice;

import static java.util.Objects.requireNonNull;

import dev.querytab.analysis.explain.StoredDays;
import dev.querytab.analysis.invoice.Reconciliation.Item;
import dev.querytab.analysis.storagecost.StorageCosts;
import dev.querytab.analysis.usage.Memo;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.facts.ChargeKind;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.format.Formats;
import dev.querytab.model.time.Months;
import dev.querytab.model.time.Period;
import dev.querytab.pricing.BillingTerms;
import dev.querytab.store.coverage.CollectionOmissions;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reconciles the stored billing export, month by month. */
public final class InvoiceReconciler {
  private static final Memo<Optional<Reconciliation>> MONTHS =
      new Memo<>(Memo.Lifetime.UNTIL_NEW_FACTS, 36);

  public static final String HOW_TO_GET_ONE =
      "Turn on the Cloud Billing export to BigQuery, then have Querytab collect from its table, or import a file of its rows. docs/invoice.md has the steps.";

  private final ReadSession session;
  private final Formats formats;

  public InvoiceReconciler(ReadSession session) {
    this.session = session;
    this.formats = session.settings().formats().exact();
  }

  /** Newest first. */
  public List<YearMonth> months() {
    return session
        .handle()
        .createQuery("SELECT DISTINCT invoice_month FROM invoice_lines ORDER BY invoice_month DESC")
        .mapTo(String.class)
        .map(YearMonth::parse)
        .list();
  }

  /** The newest month that is over, or else the newest. */
  public Optional<YearMonth> usualMonth() {
    List<YearMonth> months = months();
    return months.stream()
        .filter(month -> !Months.period(month, Period.INVOICE_ZONE).end().isAfter(exportedUntil()))
        .findFirst()
        .or(() -> months.stream().findFirst());
  }

  /** The billing account that each project was last billed to. */
  public Map<String, String> accounts() {
    return session
        .query("analysis/invoice/accounts")
        .map((row, context) -> Map.entry(row.getString("project"), row.getString("account")))
        .collectToMap(Map.Entry::getKey, Map.Entry::getValue);
  }

  /** Empty if the export has no invoice for the month. */
  public Optional<Reconciliation> of(YearMonth month) {
    return MONTHS.get(session, month, () -> reconcile(month));
  }

  /** Google's total alone, which needs no jobs. Empty without an invoice in a known currency. */
  public Optional<MonthAmount> billed(YearMonth month) {
    List<BilledLine> lines = BilledLine.read(session, month);
    List<BilledLine> converted =
        lines.stream().flatMap(line -> line.in(session.pricing().terms()).stream()).toList();
    if (converted.isEmpty() || converted.size() < lines.size()) {
      return Optional.empty();
    }
    InvoiceMonth export = InvoiceMonth.of(month, converted, exportedUntil(), partialDays());
    boolean whole =
        export.settledDays().containsAll(Months.period(month, Period.INVOICE_ZONE).days());
    return export
        .invoiced()
        .map(BilledLine::net)
        .reduce(BigDecimal::add)
        .map(total -> new MonthAmount(total, whole));
  }

  /** Our figure for streaming, as in {@link #of}. Empty if it is unknown. */
  public Optional<MonthAmount> streamed(YearMonth month) {
    ModelledCharges streaming = new ModelledStreaming(session, month);
    return Optional.ofNullable(streaming.total())
        .map(total -> new MonthAmount(total, streaming.isWhole()));
  }

  private Set<LocalDate> partialDays() {
    return session.query("analysis/invoice/partial-days").mapTo(LocalDate.class).set();
  }

  private Instant exportedUntil() {
    return session.query("analysis/invoice/exported-until").mapTo(Instant.class).one();
  }

  private Optional<Reconciliation> reconcile(YearMonth month) {
    List<BilledLine> lines = BilledLine.read(session, month);
    List<BilledLine> invoice =
        lines.stream().filter(line -> line.invoiceMonth().equals(month)).toList();
    if (invoice.isEmpty()) {
      return Optional.empty();
    }
    BillingTerms terms = session.pricing().terms();
    List<BilledLine> converted = lines.stream().flatMap(line -> line.in(terms).stream()).toList();
    boolean comparable = converted.size() == lines.size();
    InvoiceMonth export =
        InvoiceMonth.of(month, comparable ? converted : List.of(), exportedUntil(), partialDays());
    Map<ChargeKind, ModelledCharges> modelled = ModelledCharges.of(session, month);

    Map<ChargeKind, ChargeComparison> kinds = new EnumMap<>(ChargeKind.class);
    List<Item> unseen = new ArrayList<>();
    List<String> notes = new ArrayList<>(notes(export, invoice, comparable));
    for (ChargeKind kind : ChargeKind.values()) {
      DifferenceExplainer explainer =
          new DifferenceExplainer(export, kind, modelled.get(kind), session.pricing());
      ChargeComparison comparison = explainer.explain();
      boolean billed =
          invoice.stream()
              .filter(line -> line.kind() == kind)
              .anyMatch(line -> line.cost().signum() != 0 || line.net().signum() != 0);
      if (billed
          || comparison.unpriced() > 0
          || (comparison.modelled() != null && comparison.modelled().signum() != 0)) {
        kinds.put(kind, comparable ? comparison : comparison.withGoogleUnknown());
        explainer
            .unseen()
            .forEach((place, amount) -> unseen.add(new Item(place.name(), kind.word(), amount)));
        notes.addAll(notes(month, kind, comparison, explainer.freeTierInferred()));
      }
    }

    notes.addAll(
        CollectionOmissions.INVOICE.notes(
            session.handle(), Months.period(month, Period.INVOICE_ZONE).range()));
    notes.add("Days are Pacific, as on the invoice, and filters do not apply.");
    ChargeComparison none =
        new ChargeComparison(
            comparable ? BigDecimal.ZERO : null, null, false, Map.of(), 0, BigDecimal.ZERO);
    return Optional.of(
        new Reconciliation(
            month,
            kinds,
            kinds.values().stream().reduce(none, ChargeComparison::plus),
            invoice.stream()
                .collect(
                    Collectors.toMap(
                        BilledLine::currency, BilledLine::net, BigDecimal::add, TreeMap::new)),
            unmodelled(export),
            costliestFirst(unseen.stream()),
            ImpliedTerms.of(invoice),
            List.copyOf(notes)));
  }

  private static List<Item> unmodelled(InvoiceMonth export) {
    Map<List<String>, BigDecimal> bySku = new HashMap<>();
    export
        .invoiced()
        .filter(line -> line.kind() == ChargeKind.OTHER && line.regular())
        .forEach(
            line -> bySku.merge(List.of(line.name(), line.service()), line.net(), BigDecimal::add));
    return costliestFirst(
        bySku.entrySet().stream()
            .map(sku -> new Item(sku.getKey().get(0), sku.getKey().get(1), sku.getValue())));
  }

  private static List<Item> costliestFirst(Stream<Item> items) {
    return items
        .filter(item -> item.amount().signum() != 0)
        .sorted(Comparator.comparing(Item::amount).reversed().thenComparing(Item::name))
        .toList();
  }

  private List<String> notes(InvoiceMonth export, List<BilledLine> invoice, boolean comparable) {
    BillingTerms terms = session.pricing().terms();
    if (!comparable) {
      return List.of(
          "The export has lines in another currency than %s without a conversion rate, so nothing is compared. Export currency_conversion_rate, or set pricing.currency to the invoice's."
              .formatted(terms.currency()));
    }
    List<String> notes = new ArrayList<>();
    if (invoice.stream().anyMatch(line -> BilledLine.SPARK.equals(line.feature()))) {
      notes.add(
          "Spark procedures are billed as slots, under other charges. Their jobs report bytes, and cannot be told from other calls, so our analysis has them too.");
    }
    String foreign =
        invoice.stream()
            .map(BilledLine::currency)
            .filter(currency -> !currency.equals(terms.currency()))
            .distinct()
            .sorted()
            .collect(Collectors.joining(" and "));
    if (!foreign.isEmpty()) {
      String then = ", and then in " + terms.currency() + " at pricing.currency-per-usd";
      notes.add(
          "Google billed in %s. Its figures are put in US dollars at each line's own rate%s."
              .formatted(foreign, terms.currency().equals("USD") ? "" : then));
    }
    Period period = Months.period(export.month(), Period.INVOICE_ZONE);
    long settled = period.days().stream().filter(export.settledDays()::contains).count();
    if (settled < period.length()) {
      notes.add(
          "The export has %s of the month's %s days in full, so Google's figure may not be final."
              .formatted(settled, period.length()));
    }
    if (invoice.stream().anyMatch(line -> line.isModelled() && line.costAtList() == null)) {
      notes.add(
          "Some lines have no cost at list price, so any discount on them is among the unexplained.");
    }
    return notes;
  }

  private List<String> notes(
      YearMonth month, ChargeKind kind, ChargeComparison comparison, boolean freeTierInferred) {
    List<String> notes = new ArrayList<>();
    if (comparison.unpriced() > 0) {
      notes.add(unpricedNote(kind, comparison));
    }
    if (comparison.modelled() == null) {
      if (kind != ChargeKind.OTHER) {
        notes.add("We have no figure for " + kind.word() + ", so our total is without it.");
      }
      return notes;
    }
    if (kind == ChargeKind.STORAGE) {
      Period soFar = StoredDays.soFar(session, Months.period(month, Period.INVOICE_ZONE));
      notes.add("Our storage is " + new StorageCosts(session).basis(Filter.all(soFar)) + ".");
    } else if (comparison.estimated()) {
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
          "The free tier for %s is inferred: it is what Google billed less than we count, up to the monthly allowance."
              .formatted(kind.word()));
    }
    return notes;
  }

  private String unpricedNote(ChargeKind kind, ChargeComparison comparison) {
    String noun =
        kind == ChargeKind.STORAGE ? "dataset" : kind == ChargeKind.STREAMING ? "table" : "job";
    String note =
        "Not in our figure for %s: %s that could not be priced."
            .formatted(kind.word(), Formats.count(comparison.unpriced(), noun));
    BigDecimal most = comparison.unpricedAtMost();
    if (most.signum() == 0) {
      return note;
    }
    double share =
        most.doubleValue()
            / requireNonNull(comparison.of(DifferenceReason.UNEXPLAINED)).doubleValue();
    return "%s That could be up to %s, or %s of what is unexplained there."
        .formatted(note, formats.money(most), Formats.percent(share));
  }
}
