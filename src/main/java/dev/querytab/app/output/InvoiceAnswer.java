package dev.querytab.app.output;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.querytab.analysis.invoice.ChargeComparison;
import dev.querytab.analysis.invoice.DifferenceReason;
import dev.querytab.analysis.invoice.InvoiceReconciler;
import dev.querytab.analysis.invoice.Reconciliation;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.app.output.DataTable.Display;
import dev.querytab.model.format.Formats;
import dev.querytab.model.format.Json;
import dev.querytab.model.time.Months;
import dev.querytab.model.time.Period;
import dev.querytab.pricing.BillingTerms;
import dev.querytab.store.DemoMarker;
import java.math.BigDecimal;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The output of the {@code invoice} command: Google's bill against our figures. */
public final class InvoiceAnswer {
  private record Row(YearMonth month, String kind, ChargeComparison comparison) {}

  public static final String FICTIONAL =
      "This invoice is fictional. It is made from the demo's own figures, and proves nothing about accuracy.";

  private InvoiceAnswer() {}

  /** A null month stands for every month in the billing export. */
  public static Answer of(ReadSession session, @Nullable YearMonth month) {
    return answer(session, month, false);
  }

  /** For a terminal, where the causes and lists are sentences. */
  public static Answer forPeople(ReadSession session, @Nullable YearMonth month) {
    return answer(session, month, true);
  }

  public static String none(@Nullable YearMonth month) {
    return month == null
        ? "There is no billing export to compare with."
        : "The billing export has no invoice for " + Months.name(month) + ".";
  }

  private static Answer answer(
      ReadSession session, @Nullable YearMonth month, boolean forTerminal) {
    InvoiceReconciler invoices = new InvoiceReconciler(session);
    Formats formats = session.settings().formats().exact();
    BillingTerms terms = session.pricing().terms();
    List<Reconciliation> months =
        (month == null ? invoices.months() : List.of(month))
            .stream().flatMap(each -> invoices.of(each).stream()).toList();
    ObjectNode json =
        Json.object().put("currency", terms.currency()).put("zone", Period.INVOICE_ZONE.getId());
    ArrayNode summaries = json.putArray("months");
    List<Row> rows = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    if (DemoMarker.isOn(session.handle())) {
      notes.add(FICTIONAL);
    }
    for (Reconciliation each : months) {
      each.kinds()
          .forEach((kind, comparison) -> rows.add(new Row(each.month(), kind.word(), comparison)));
      summaries.add(summary(each, terms));
      if (forTerminal) {
        rows.add(new Row(each.month(), "all", each.total()));
      }
      Stream.concat(
              forTerminal ? sentences(each, terms, formats).stream() : Stream.empty(),
              each.notes().stream())
          .forEach(note -> notes.add(months.size() > 1 ? each.month() + ": " + note : note));
    }
    DataTable table =
        new DataTable.Columns<Row>()
            .add("month", "Month", Display.TEXT, Row::month)
            .add("kind", "Kind", Display.TEXT, Row::kind)
            .addAll(amountColumns(forTerminal), Row::comparison)
            .from(rows);
    json.set("rows", table.json());
    if (months.isEmpty()) {
      return new Answer(
          none(month),
          json,
          table,
          List.of(
              invoices.months().isEmpty()
                  ? InvoiceReconciler.HOW_TO_GET_ONE
                  : "It has "
                      + Formats.some(invoices.months().stream().map(YearMonth::toString).toList())
                      + "."));
    }
    YearMonth usual = month != null ? month : invoices.usualMonth().orElseThrow();
    return new Answer(invoices.of(usual).orElseThrow().headline(formats), json, table, notes);
  }

  private static DataTable.Columns<ChargeComparison> amountColumns(boolean rounded) {
    DataTable.Columns<ChargeComparison> table =
        new DataTable.Columns<ChargeComparison>()
            .add("google", "Google", Display.MONEY, ChargeComparison::google)
            .add("ours", "Ours", Display.MONEY, ChargeComparison::modelled)
            .add(
                "difference",
                "Difference",
                Display.CHANGE,
                comparison -> shown(comparison.difference(), rounded));
    for (DifferenceReason reason : DifferenceReason.values()) {
      table.add(
          reason.word(),
          reason == DifferenceReason.UNEXPLAINED ? reason.title() : null,
          Display.CHANGE,
          comparison -> shown(comparison.of(reason), rounded));
    }
    return table
        .add("estimated", ChargeComparison::estimated)
        .add("unpriced", "Unpriced", Display.COUNT, ChargeComparison::unpriced)
        .add(
            "unpriced_at_most",
            comparison -> comparison.google() == null ? null : comparison.unpricedAtMost());
  }

  private static @Nullable BigDecimal shown(@Nullable BigDecimal amount, boolean rounded) {
    return rounded && amount != null ? Reconciliation.cents(amount) : amount;
  }

  private static ObjectNode summary(Reconciliation month, BillingTerms terms) {
    ObjectNode json = Json.object().put("month", month.month().toString());
    json.set("total", amountColumns(false).json(month.total()));
    ObjectNode billed = json.putObject("billed");
    month.billed().forEach((currency, amount) -> billed.set(currency, Json.value(amount)));
    json.set("not_modelled", items("sku", "service", month.unmodelled()));
    json.set("unseen", items("place", "kind", month.unseen()));
    ObjectNode implied = json.putObject("implied");
    implied.set("discount_percent", Json.value(month.implied().discountPercent()));
    implied.set("currency", Json.value(month.implied().currency()));
    implied.set("currency_per_usd", Json.value(month.implied().perUsd()));
    implied.set("config", Json.value(month.implied().config(terms).orElse(null)));
    return json;
  }

  private static ArrayNode items(String name, String of, List<Reconciliation.Item> items) {
    return new DataTable.Columns<Reconciliation.Item>()
        .add(name, Reconciliation.Item::name)
        .add(of, Reconciliation.Item::of)
        .add("cost", Reconciliation.Item::amount)
        .from(items)
        .json();
  }

  private static List<String> sentences(Reconciliation month, BillingTerms terms, Formats formats) {
    List<String> sentences = new ArrayList<>();
    month
        .kinds()
        .forEach(
            (kind, comparison) -> addList(sentences, kind.title(), reasons(comparison, formats)));
    addList(
        sentences,
        "Not modelled",
        month.unmodelled().stream().map(item -> item.name() + " " + formats.money(item.amount())));
    addList(
        sentences,
        "Not seen",
        month.unseen().stream()
            .map(item -> item.name() + ", " + item.of() + " " + formats.money(item.amount())));
    sentences.add(
        month.implied().sentence()
            + month.implied().config(terms).map(InvoiceAnswer::configHint).orElse(""));
    return sentences;
  }

  private static Stream<String> reasons(ChargeComparison comparison, Formats formats) {
    return comparison.reasons().entrySet().stream()
        .filter(reason -> Reconciliation.cents(reason.getValue()).signum() != 0)
        .map(
            reason ->
                Ascii.toLowerCase(reason.getKey().title())
                    + " "
                    + formats.signedMoney(reason.getValue()));
  }

  private static void addList(List<String> sentences, String heading, Stream<String> parts) {
    String joined = parts.collect(Collectors.joining("; "));
    if (!joined.isEmpty()) {
      sentences.add(heading + ": " + joined + ".");
    }
  }

  /** Puts a YAML pricing section on one line. */
  private static String configHint(String yaml) {
    return yaml.lines()
        .skip(1)
        .map(String::strip)
        .collect(Collectors.joining(", ", " To match it, set pricing: {", "}"));
  }
}
