package io.mqlab.api.broker;

import io.mqlab.api.Names;
import org.jspecify.annotations.Nullable;

/**
 * Something that the reader should know, with its evidence and, if there is one, its remedy.
 *
 * @param why why it matters, where the evidence does not say
 * @param command a shell command that applies the remedy, or looks further
 * @param cause the rule of another finding, from which this one follows
 */
public record Finding(
    String rule,
    Severity severity,
    String subject,
    String evidence,
    @Nullable String remedy,
    @Nullable String why,
    @Nullable String command,
    @Nullable String cause) {

  public Finding(
      String rule, Severity severity, String subject, String evidence, @Nullable String remedy) {
    this(rule, severity, subject, evidence, remedy, null, null, null);
  }

  public Finding withEvidence(String other) {
    return new Finding(rule, severity, subject, other, remedy, why, command, cause);
  }

  public Finding withCause(@Nullable String other) {
    return new Finding(rule, severity, subject, evidence, remedy, why, command, other);
  }

  /** Worst last. */
  public enum Severity {
    INFO,
    WARNING,
    CRITICAL;

    @Override
    public String toString() {
      return Names.of(this);
    }
  }
}
