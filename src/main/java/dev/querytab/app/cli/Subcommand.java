package dev.querytab.app.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command at any depth below the top one. */
abstract class Subcommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  QuerytabCommand querytab() {
    return (QuerytabCommand) spec.root().userObject();
  }
}
