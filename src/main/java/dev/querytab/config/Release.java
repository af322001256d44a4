package dev.querytab.config;

/** This version of Querytab. */
public final class Release {
  public static final String VERSION = "0.3.0";

  private Release() {}
}
