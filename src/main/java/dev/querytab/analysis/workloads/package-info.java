/** What workloads cost, how their SQL has changed, who owns them and what feeds them. */
@NullMarked
package dev.querytab.analysis.workloads;

import org.jspecify.annotations.NullMarked;
