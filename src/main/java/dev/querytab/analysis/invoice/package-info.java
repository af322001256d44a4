/**
 * Google's bill set against Querytab's own figures, which this package calls modelled.
 *
 * <p>{@link InvoiceReconciler} reads a month of {@link BilledLine}s from the billing export, and
 * works out the {@link ModelledCharges} of each kind by project, location and day. {@link
 * DifferenceExplainer} gives each part of the difference a {@link DifferenceReason}. The result is
 * a {@link Reconciliation}.
 */
@NullMarked
package dev.querytab.analysis.invoice;

import org.jspecify.annotations.NullMarked;
