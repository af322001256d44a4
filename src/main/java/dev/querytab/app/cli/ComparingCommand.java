package dev.querytab.app.cli;

import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.filter.FilterRequest;
import picocli.CommandLine.Mixin;

/** A command that sets a period against an earlier one. By default they are those of the pages. */
abstract class ComparingCommand extends ReadingCommand {
  @Mixin AgainstOption against;

  @Override
  Filter resolve(ReadSession session, FilterRequest request) {
    return session.resolveWithoutToday(request);
  }
}
