package dev.querytab.syntax;

/** Where something stands in the text, from start up to but not including end. */
public record Span(int start, int end) {}
