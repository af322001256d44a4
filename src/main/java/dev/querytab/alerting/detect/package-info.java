/** Budgets, mutes and anomaly detection. It finds alerts, and sends nothing. */
@NullMarked
package dev.querytab.alerting.detect;

import org.jspecify.annotations.NullMarked;
