package io.mqlab.cli.output;

import io.mqlab.check.Verdict;
import io.mqlab.result.Result;

/** The exit codes that scripts rely on. */
public final class ExitCode {
  public static final int PASS = 0;
  public static final int FAIL = 1;
  public static final int BAD_INPUT = 2;
  public static final int UNKNOWN = 3;
  public static final int CANNOT_RUN = 4;

  private ExitCode() {}

  public static int of(Verdict verdict) {
    return switch (verdict) {
      case PASS -> PASS;
      case FAIL -> FAIL;
      case UNKNOWN -> UNKNOWN;
    };
  }

  public static int of(Result result) {
    return result.couldRun() ? of(result.verdict()) : CANNOT_RUN;
  }
}
