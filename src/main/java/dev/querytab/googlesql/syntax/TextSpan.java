package dev.querytab.googlesql.syntax;

/** A range of offsets in the text, from start up to but not including end. */
public record TextSpan(int start, int end) {}
