package dev.querytab.app.pages;

import dev.querytab.analysis.invoice.ChargeComparison;
import dev.querytab.analysis.invoice.DifferenceReason;
import dev.querytab.analysis.invoice.InvoiceReconciler;
import dev.querytab.analysis.invoice.Reconciliation;
import dev.querytab.analysis.invoice.Reconciliation.Item;
import dev.querytab.app.output.DataTable.Display;
import dev.querytab.app.output.InvoiceAnswer;
import dev.querytab.model.facts.ChargeKind;
import dev.querytab.model.format.Formats;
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

  public static Page of(PageRequest request) {
    InvoiceReconciler invoices = new InvoiceReconciler(request.session());
    Optional<YearMonth> chosen = MonthTabs.chosen(request);
    Optional<YearMonth> usual = invoices.usualMonth();
    if (usual.isEmpty()) {
      return Page.message(
          TITLE,
          InvoiceAnswer.none(null),
          new Panel("export", "Check our figures against Google's")
              .withIntro(
                  "With the Cloud Billing export, this page sets each month's bill beside our figures and explains the difference. "
                      + InvoiceReconciler.HOW_TO_GET_ONE)
              .withPoints(
                  List.of(
                      "In the Google Cloud console, the export is under Billing, Billing export.",
                      "Choose the detailed usage cost export if you can: it also prices the jobs whose bytes are hidden."))
              .withLinks(List.of(new Page.Link("Import a file", "/import", false))));
    }
    YearMonth month = chosen.orElse(usual.get());
    Panel kinds =
        new Panel("kinds", "By kind of charge")
            .withTabs(MonthTabs.of(request, invoices.months(), month));
    return invoices
        .of(month)
        .map(found -> page(request, found, kinds))
        .orElseGet(
            () ->
                Page.message(
                    TITLE, InvoiceAnswer.none(month), kinds.withIntro("Choose another month.")));
  }

  private static Page page(PageRequest request, Reconciliation month, Panel kinds) {
    List<Panel> panels =
        new ArrayList<>(
            List.of(
                kinds.rows(request, kinds(request, month), "Nothing was charged."),
                reasons(request, month)));
    if (!month.unseen().isEmpty()) {
      panels.add(
          items(
              request,
              "unseen",
              DifferenceReason.UNSEEN.title(),
              "place",
              "Project",
              month.unseen()));
    }
    if (!month.unmodelled().isEmpty()) {
      panels.add(
          items(
              request,
              "unmodelled",
              DifferenceReason.NOT_MODELLED.title(),
              "sku",
              "SKU",
              month.unmodelled()));
    }
    panels.add(terms(request, month));
    List<String> notes = new ArrayList<>(month.notes());
    if (StoreState.of(request.session()).demo()) {
      notes.add(0, InvoiceAnswer.FICTIONAL);
    }
    return new Page(
        TITLE,
        month.headline(request.formats()),
        stats(request.formats(), month),
        panels,
        notes,
        false);
  }

  private static List<Page.Stat> stats(Formats formats, Reconciliation month) {
    ChargeComparison total = month.total();
    BigDecimal google = total.google();
    BigDecimal unexplained = cents(total.of(DifferenceReason.UNEXPLAINED));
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

  private static GridBuilder<Map.Entry<ChargeKind, ChargeComparison>> kinds(
      PageRequest request, Reconciliation month) {
    Formats formats = request.formats();
    return new GridBuilder<>(List.copyOf(month.kinds().entrySet()))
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
            row -> row.getValue().of(DifferenceReason.UNEXPLAINED))
        .shownAs(row -> formats.signedMoney(cents(row.getValue().of(DifferenceReason.UNEXPLAINED))))
        .minor();
  }

  private static Panel reasons(PageRequest request, Reconciliation month) {
    List<DifferenceReason> reasons =
        month.total().google() == null
            ? List.of()
            : Stream.of(DifferenceReason.values())
                .filter(
                    reason ->
                        reason == DifferenceReason.UNEXPLAINED
                            || month.kinds().values().stream()
                                .anyMatch(kind -> kind.reasons().containsKey(reason)))
                .toList();
    GridBuilder<DifferenceReason> listing =
        new GridBuilder<>(reasons)
            .text("cause", "Cause", DifferenceReason::word)
            .shownAs(DifferenceReason::title)
            .style("advice")
            .detail(DifferenceReason::meaning);
    month
        .kinds()
        .forEach(
            (kind, balance) ->
                listing
                    .add(kind.word(), kind.title(), Display.MONEY, balance::of)
                    .shownAs(
                        reason ->
                            balance.reasons().containsKey(reason)
                                ? request.formats().signedMoney(cents(balance.of(reason)))
                                : "-")
                    .minor());
    listing
        .add("total", "Total", Display.MONEY, month.total()::of)
        .shownAs(reason -> request.formats().signedMoney(cents(month.total().of(reason))));
    return new Panel("causes", "Why they differ")
        .withIntro(
            "What each cause adds to Google's figure over ours. Together they make the difference.")
        .rows(request, listing, "The two are in different currencies, with no rate between them.");
  }

  private static Panel items(
      PageRequest request, String id, String title, String name, String heading, List<Item> items) {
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
            request,
            new GridBuilder<>(items.stream().limit(request.limit(id, ROWS)).toList())
                .text(name, heading, Item::name)
                .detail(Item::of)
                .csvOnly("of", Item::of)
                .add("cost", "Google", Display.MONEY, Item::amount),
            "");
  }

  private static Panel terms(PageRequest request, Reconciliation month) {
    return new Panel("terms", "Discount and currency rate")
        .withIntro(month.implied().sentence())
        .withRemedies(
            month.implied().config(request.session().pricing().terms()).stream()
                .map(
                    config ->
                        new Panel.Remedy(
                            "Use Google's terms",
                            "Put this in the config. It re-prices all history, not only this month.",
                            config))
                .toList());
  }

  private static String ours(Formats formats, ChargeComparison balance) {
    return formats.money(balance.ours(), balance.estimated());
  }

  private static @Nullable BigDecimal cents(@Nullable BigDecimal amount) {
    return amount == null ? null : Reconciliation.cents(amount);
  }
}
