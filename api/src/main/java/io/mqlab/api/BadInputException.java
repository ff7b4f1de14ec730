package io.mqlab.api;

/** The command line or a file is wrong. */
public final class BadInputException extends MqlabException {
  public BadInputException(String message) {
    super(message, null);
  }

  public BadInputException(String message, Throwable cause) {
    super(message, cause);
  }

  public static void refuseIf(boolean wrong, String message) {
    if (wrong) {
      throw new BadInputException(message);
    }
  }

  /** The same complaint, led by where the input stands: a flag, or a file and line. */
  public BadInputException at(String place) {
    return new BadInputException(place + ": " + getMessage(), this);
  }
}
