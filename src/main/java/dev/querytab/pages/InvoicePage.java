package dev.querytab.pages;

import dev.querytab.answers.InvoiceAnswer;
import dev.querytab.answers.Table.Display;
import dev.querytab.invoice.Balance;
import dev.querytab.invoice.Invoices;
import dev.querytab.invoice.Reason;
import dev.querytab.invoice.Reconciliation;
import dev.querytab.invoice.Reconciliation.Item;
import dev.querytab.ledger.ChargeKind;
import dev.querytab.ledger.Formats;
import java.math.BigDecimal;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Google's bill beside our figures, and why they differ. */
public final class InvoicePage {
  private static final String TITLE = "Invoice";
  private static final int ROWS = 25;

  private InvoicePage() {}

  public static Page of(Visit visit) {
    Invoices invoices = new Invoices(visit.reading());
    Optional<YearMonth> chosen = MonthTabs.chosen(visit);
    Optional<YearMonth> usual = invoices.usualMonth();
    if (usual.isEmpty()) {
      return Page.message(
          TITLE,
          InvoiceAnswer.none(null),
          new Panel("export", "Check our figures against Google's")
              .withIntro(
                  "With the Cloud Billing export, this page sets each month's bill beside our figures and explains the difference. "
                      + Invoices.HOW_TO_GET_ONE)
              .withPoints(
                  List.of(
                      "In the Google Cloud console, the export is under Billing, Billing export.",
                      "Choose the detailed usage cost export if you can: it also prices the jobs whose bytes are hidden."))
              .withLinks(List.of(new Page.Link("Import a file", "/import", false))));
    }
    YearMonth month = chosen.orElse(usual.get());
    Panel kinds =
        new Panel("kinds", "By kind of charge")
            .withTabs(MonthTabs.of(visit, invoices.months(), month));
    return invoices
        .of(month)
        .map(found -> page(visit, found, kinds))
        .orElseGet(
            () ->
                Page.message(
                    TITLE, InvoiceAnswer.none(month), kinds.withIntro("Choose another month.")));
  }

  private static Page page(Visit visit, Reconciliation month, Panel kinds) {
    List<Panel> panels =
        new ArrayList<>(
            List.of(
                kinds.rows(visit, kinds(visit, month), "Nothing was charged."),
                reasons(visit, month)));
    if (!month.unseen().isEmpty()) {
      panels.add(items(visit, "unseen", Reason.UNSEEN.title(), "place", "Project", month.unseen()));
    }
    if (!month.unmodelled().isEmpty()) {
      panels.add(
          items(
              visit, "unmodelled", Reason.NOT_MODELLED.title(), "sku", "SKU", month.unmodelled()));
    }
    panels.add(terms(visit, month));
    List<String> notes = new ArrayList<>(month.notes());
    if (StoreState.of(visit.reading()).demo()) {
      notes.add(0, InvoiceAnswer.FICTIONAL);
    }
    return new Page(
        TITLE,
        month.headline(visit.formats()),
        stats(visit.formats(), month),
        panels,
        notes,
        false);
  }

  private static List<Page.Stat> stats(Formats formats, Reconciliation month) {
    Balance total = month.total();
    BigDecimal google = total.google();
    BigDecimal unexplained = cents(total.of(Reason.UNEXPLAINED));
    List<String> unknown =
        month.kinds().entrySet().stream()
            .filter(kind -> kind.getValue().ours() == null)
            .map(kind -> kind.getKey().word())
            .toList();
    return List.of(
        new Page.Stat(
            "Google",
            formats.money(google),
            month.billed().keySet().equals(Set.of(formats.currency()))
                ? "after credits"
                : "billed as " + month.billedText()),
        new Page.Stat(
            "Ours",
            ours(formats, total),
            unknown.isEmpty()
                ? "before the free tier"
                : "without " + String.join(", ", unknown) + " charges"),
        new Page.Stat(
            "Difference", formats.signedMoney(cents(total.difference())), "Google's less ours"),
        new Page.Stat(
            "Unexplained",
            formats.signedMoney(unexplained),
            google == null || unexplained == null || google.signum() <= 0
                ? ""
                : Formats.percent(unexplained.abs().doubleValue() / google.doubleValue())
                    + " of the bill"));
  }

  private static Listing<Map.Entry<ChargeKind, Balance>> kinds(Visit visit, Reconciliation month) {
    Formats formats = visit.formats();
    return new Listing<>(List.copyOf(month.kinds().entrySet()))
        .text("kind", "Kind", row -> row.getKey().word())
        .shownAs(row -> row.getKey().title())
        .detail(
            row ->
                row.getValue().unpriced() == 0
                    ? null
                    : Formats.count(row.getValue().unpriced()) + " unpriced")
        .add("google", "Google", Display.MONEY, row -> row.getValue().google())
        .add("ours", "Ours", Display.MONEY, row -> row.getValue().ours())
        .shownAs(row -> ours(formats, row.getValue()))
        .add("difference", "Difference", Display.MONEY, row -> row.getValue().difference())
        .shownAs(row -> formats.signedMoney(cents(row.getValue().difference())))
        .add(
            "unexplained",
            "Unexplained",
            Display.MONEY,
            row -> row.getValue().of(Reason.UNEXPLAINED))
        .shownAs(row -> formats.signedMoney(cents(row.getValue().of(Reason.UNEXPLAINED))))
        .minor();
  }

  private static Panel reasons(Visit visit, Reconciliation month) {
    List<Reason> reasons =
        month.total().google() == null
            ? List.of()
            : Stream.of(Reason.values())
                .filter(
                    reason ->
                        reason == Reason.UNEXPLAINED
                            || month.kinds().values().stream()
                                .anyMatch(kind -> kind.reasons().containsKey(reason)))
                .toList();
    Listing<Reason> listing =
        new Listing<>(reasons)
            .text("cause", "Cause", Reason::word)
            .shownAs(Reason::title)
            .style("advice")
            .detail(Reason::meaning);
    month
        .kinds()
        .forEach(
            (kind, balance) ->
                listing
                    .add(kind.word(), kind.title(), Display.MONEY, balance::of)
                    .shownAs(
                        reason ->
                            balance.reasons().containsKey(reason)
                                ? visit.formats().signedMoney(cents(balance.of(reason)))
                                : "-")
                    .minor());
    listing
        .add("total", "Total", Display.MONEY, month.total()::of)
        .shownAs(reason -> visit.formats().signedMoney(cents(month.total().of(reason))));
    return new Panel("causes", "Why they differ")
        .withIntro(
            "What each cause adds to Google's figure over ours. Together they make the difference.")
        .rows(visit, listing, "The two are in different currencies, with no rate between them.");
  }

  private static Panel items(
      Visit visit, String id, String title, String name, String heading, List<Item> items) {
    return new Panel(id, title)
        .halfWidth()
        .withIntro(
            items.size() > ROWS
                ? "The "
                    + ROWS
                    + " costliest of "
                    + Formats.count(items.size())
                    + "; the CSV has them all."
                : null)
        .rows(
            visit,
            new Listing<>(items.stream().limit(visit.limit(id, ROWS)).toList())
                .text(name, heading, Item::name)
                .detail(Item::of)
                .csvOnly("of", Item::of)
                .add("cost", "Google", Display.MONEY, Item::amount),
            "");
  }

  private static Panel terms(Visit visit, Reconciliation month) {
    return new Panel("terms", "Discount and currency rate")
        .withIntro(month.implied().sentence())
        .withRemedies(
            month.implied().config(visit.reading().pricing().terms()).stream()
                .map(
                    config ->
                        new Panel.Remedy(
                            "Use Google's terms",
                            "Put this in the config. It re-prices all history, not only this month.",
                            config))
                .toList());
  }

  private static String ours(Formats formats, Balance balance) {
    return formats.money(balance.ours(), balance.estimated());
  }

  private static @Nullable BigDecimal cents(@Nullable BigDecimal amount) {
    return amount == null ? null : Reconciliation.cents(amount);
  }
}
