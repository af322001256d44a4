package dev.querytab.googlesql.syntax;

/** Where something stands in the text, from start up to but not including end. */
public record TextSpan(int start, int end) {}
