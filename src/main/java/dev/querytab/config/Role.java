package dev.querytab.config;

/** What someone who is signed in may do. */
public enum Role {
  VIEWER,
  ADMIN
}
