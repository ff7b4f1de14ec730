package io.mqlab.result.run;

import io.mqlab.api.Names;
import io.mqlab.check.Verdict;

/** One of the things that a pass asserts, with the evidence for it or against it. */
public record Claim(Subject subject, State state, String evidence) {
  /** What is claimed. */
  public enum Subject {
    /** Enough was acknowledged, measured and checked. */
    WORK_DONE,
    LOAD_CARRIED,
    FAULTS_IN_FORCE,
    /** Every acknowledged message was delivered, as the guarantee has it. */
    ALL_DELIVERED,
    NONE_ERASED;

    public Claim is(State state, String evidence) {
      return new Claim(this, state, evidence);
    }

    @Override
    public String toString() {
      return Names.of(this);
    }
  }

  /** What the evidence says. */
  public enum State {
    HOLDS,
    /** The scenario chose not to test it. */
    NOT_TESTED,
    UNKNOWN,
    BROKEN;

    public Verdict verdict() {
      return switch (this) {
        case HOLDS, NOT_TESTED -> Verdict.PASS;
        case UNKNOWN -> Verdict.UNKNOWN;
        case BROKEN -> Verdict.FAIL;
      };
    }

    @Override
    public String toString() {
      return Names.of(this);
    }
  }
}
