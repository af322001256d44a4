package dev.querytab.app.pages;

import org.jspecify.annotations.Nullable;

/** A heading and a paragraph, with any statement or command to copy beneath them. */
public record Advice(String heading, String text, @Nullable String code) {}
