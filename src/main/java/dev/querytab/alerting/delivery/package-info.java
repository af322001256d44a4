/** Turns alerts and the weekly report into Slack and email messages, and delivers each once. */
@NullMarked
package dev.querytab.alerting.delivery;

import org.jspecify.annotations.NullMarked;
